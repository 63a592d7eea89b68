import type * as Msgpackr from "msgpackr";
import { DestaleError } from "../base/errors";

let packr: Msgpackr.Packr | undefined;

function createPackr(): Msgpackr.Packr {
  // Loaded on first use: work on state documents never needs it, and it is slow to start.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { Packr } = require("msgpackr") as typeof Msgpackr;
  const options = { useRecords: false, variableMapSize: true, useToJSON: false, encodeUndefinedAsNil: true };
  return new Packr(options);
}

export function pack(value: unknown): Uint8Array {
  packr ??= createPackr();
  try {
    return packr.pack(value);
  } catch {
    // msgpackr's own message may quote the value, and its buffer is left half written.
    packr = undefined;
    throw notPlainData();
  }
}

export function notPlainData(): DestaleError {
  const cause =
    "the inputs are not plain data: they hold a cycle, a symbol or a huge integer, or nest too deeply";
  return new DestaleError("invalid-value", cause);
}
