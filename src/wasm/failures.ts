import { DestaleError } from "../base/errors";
import { positionOf } from "../base/position";
import { MAX_DEPTH, MAX_SECRET_DEPTH, Status } from "./abi";

type Failure = Exclude<Status, Status.Ok>;

const CAUSES: Record<Failure, string> = {
  [Status.OutOfMemory]: "needs more memory than the core can have: 4 GiB, or less under `ulimit -v`",
  [Status.Truncated]: "unexpected end: the document is truncated",
  [Status.ExpectedValue]: "expected a value",
  [Status.ExpectedKey]: "expected a key in double quotes",
  [Status.ExpectedColon]: "expected a colon after the key",
  [Status.ExpectedComma]: "expected a comma or a closing bracket",
  [Status.TrailingData]: "unexpected data after the end of the document",
  [Status.BadNumber]: "malformed number",
  [Status.BadEscape]: "malformed escape in a string",
  [Status.ControlCharacter]: "line break or control character in a string",
  [Status.BadUtf8]: "not valid UTF-8: save the file as UTF-8",
  [Status.TooDeep]: `nested deeper than the limit of ${MAX_DEPTH} levels, those inside secrets included (${MAX_SECRET_DEPTH} for secrets in secrets)`,
  [Status.DuplicateKey]: "duplicate key in this object",
  [Status.BadPlaintext]: "this secret's plaintext is not a string that holds JSON",
};

/** What is often found where JSON should be, after an edit by hand or a careless redirection. */
const HINTS: [RegExp, string][] = [
  [/^(\/\/|\/\*|#)/, "JSON has no comments"],
  [/^[\]}]/, "is there a comma too many before it?"],
  [/^(<{7}|={7}|>{7})/, "this is a merge conflict marker"],
];

export function jsonFailure(status: Failure, text: Uint8Array, offset: number): DestaleError {
  if (status === Status.OutOfMemory) return outOfMemory();
  if (text.length === 0) return new DestaleError("invalid-json", "the document is empty");
  const position = positionOf(text, offset);
  if (status === Status.TooDeep) return new DestaleError("limit", CAUSES[status], position);
  const next = String.fromCharCode(...text.subarray(offset, offset + 7));
  const misplaced = status >= Status.ExpectedValue && status <= Status.ExpectedComma;
  const hint = misplaced && HINTS.find(([pattern]) => pattern.test(next))?.[1];
  const cause = `invalid JSON: ${CAUSES[status]}${hint ? ` (${hint})` : ""}`;
  return new DestaleError("invalid-json", cause, position);
}

export function msgpackFailure(status: Failure, offset: number): DestaleError {
  if (status === Status.OutOfMemory) return outOfMemory();
  if (status === Status.TooDeep) return new DestaleError("limit", CAUSES[status]);
  return new DestaleError("invalid-msgpack", `invalid msgpack at byte ${offset}: ${CAUSES[status]}`);
}

export function outOfMemory(): DestaleError {
  return new DestaleError("limit", CAUSES[Status.OutOfMemory]);
}

/** To spare itself bounds checks, Node reserves far more addresses for an instance than it will use. */
export function noAddressSpace(): DestaleError {
  return new DestaleError(
    "limit",
    "WebAssembly could not reserve its 10 GiB of address space for each thread, most likely because of `ulimit -v`. " +
      "Set NODE_OPTIONS=--disable-wasm-trap-handler (Node 20.15 or later), which needs no such reserve, or raise the limit",
  );
}
