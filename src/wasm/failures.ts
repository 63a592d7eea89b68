import { DestaleError } from "../base/errors";
import { positionOf } from "../base/position";
import { MAX_DEPTH, MAX_SECRET_DEPTH, CoreStatus } from "./abi";

type Failure = Exclude<CoreStatus, CoreStatus.Ok>;

const CAUSES: Record<Failure, string> = {
  [CoreStatus.OutOfMemory]: "needs more memory than the core can have: 4 GiB, or less under `ulimit -v`",
  [CoreStatus.Truncated]: "unexpected end: the document is truncated",
  [CoreStatus.ExpectedValue]: "expected a value",
  [CoreStatus.ExpectedKey]: "expected a key in double quotes",
  [CoreStatus.ExpectedColon]: "expected a colon after the key",
  [CoreStatus.ExpectedComma]: "expected a comma or a closing bracket",
  [CoreStatus.TrailingData]: "unexpected data after the end of the document",
  [CoreStatus.BadNumber]: "malformed number",
  [CoreStatus.BadEscape]: "malformed escape in a string",
  [CoreStatus.ControlCharacter]: "line break or control character in a string",
  [CoreStatus.BadUtf8]: "not valid UTF-8: save the file as UTF-8",
  [CoreStatus.TooDeep]: `nested deeper than the limit of ${MAX_DEPTH} levels, those inside secrets included (${MAX_SECRET_DEPTH} for secrets in secrets)`,
  [CoreStatus.DuplicateKey]: "duplicate key in this object",
  [CoreStatus.BadPlaintext]: "this secret's plaintext is not a string that holds JSON",
};

/** What is often found where JSON should be, after an edit by hand or a careless redirection. */
const HINTS: [RegExp, string][] = [
  [/^(\/\/|\/\*|#)/, "JSON has no comments"],
  [/^[\]}]/, "is there a comma too many before it?"],
  [/^(<{7}|={7}|>{7})/, "this is a merge conflict marker"],
];

export function jsonFailure(status: Failure, text: Uint8Array, offset: number): DestaleError {
  if (status === CoreStatus.OutOfMemory) return outOfMemory();
  if (text.length === 0) return new DestaleError("invalid-json", "the document is empty");
  const position = positionOf(text, offset);
  if (status === CoreStatus.TooDeep) return new DestaleError("limit", CAUSES[status], position);
  const next = String.fromCharCode(...text.subarray(offset, offset + 7));
  const misplaced = status >= CoreStatus.ExpectedValue && status <= CoreStatus.ExpectedComma;
  const hint = misplaced && HINTS.find(([pattern]) => pattern.test(next))?.[1];
  const cause = `invalid JSON: ${CAUSES[status]}${hint ? ` (${hint})` : ""}`;
  return new DestaleError("invalid-json", cause, position);
}

export function msgpackFailure(status: Failure, offset: number): DestaleError {
  if (status === CoreStatus.OutOfMemory) return outOfMemory();
  if (status === CoreStatus.TooDeep) return new DestaleError("limit", CAUSES[status]);
  return new DestaleError("invalid-msgpack", `invalid msgpack at byte ${offset}: ${CAUSES[status]}`);
}

export function outOfMemory(): DestaleError {
  return new DestaleError("limit", CAUSES[CoreStatus.OutOfMemory]);
}

/** To spare itself bounds checks, Node reserves far more addresses for an instance than it will use. */
export function noAddressSpace(): DestaleError {
  return new DestaleError(
    "limit",
    "WebAssembly could not reserve its 10 GiB of address space for each thread, most likely because of `ulimit -v`. " +
      "Set NODE_OPTIONS=--disable-wasm-trap-handler (Node 20.15 or later), which needs no such reserve, or raise the limit",
  );
}
