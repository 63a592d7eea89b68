import { Header, Shape } from "../../src/wasm/abi";
import { Kind } from "../cursor";
import { headerWord, setHeaderWord } from "../header";
import { json } from "../json/cursor";

/** Notes the first such problem and reads on: the document may turn out to be no state at all. */
export function noteShape(problem: Shape, at: usize): void {
  if (headerWord(Header.Shape)) return;
  setHeaderWord(Header.Shape, problem);
  setHeaderWord(Header.ShapeAt, at);
}

/** Whether a value is of this kind. Null stands for an absent one; anything else is noted. */
@inline export function isA(kind: Kind, at: usize): bool {
  if (json.kind(at) == kind) return true;
  if (json.kind(at) != Kind.Null) noteShape(expected(kind), at);
  return false;
}

function expected(kind: Kind): Shape {
  if (kind == Kind.Object) return Shape.ExpectedObject;
  return kind == Kind.Array ? Shape.ExpectedArray : Shape.ExpectedString;
}
