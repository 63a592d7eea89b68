import { Header, Flaw } from "../../src/wasm/abi";
import { DataKind } from "../document/cursor";
import { headerWord, setHeaderWord } from "../memory/header";
import { json } from "../json/cursor";

/** Notes the first such problem and reads on: the document may turn out to be no state at all. */
export function noteFlaw(problem: Flaw, at: usize): void {
  if (headerWord(Header.Flaw)) return;
  setHeaderWord(Header.Flaw, problem);
  setHeaderWord(Header.FlawAt, at);
}

/** Whether a value is of this kind. Null stands for an absent one; anything else is noted. */
@inline export function isA(kind: DataKind, at: usize): bool {
  if (json.kind(at) == kind) return true;
  if (json.kind(at) != DataKind.Null) noteFlaw(expected(kind), at);
  return false;
}

function expected(kind: DataKind): Flaw {
  if (kind == DataKind.Object) return Flaw.ExpectedObject;
  return kind == DataKind.Array ? Flaw.ExpectedArray : Flaw.ExpectedString;
}
