import { Core } from "../wasm/core";
import { unwrap } from "./saved-form";

/** Reads JSON as people save it: in UTF-8 or UTF-16, plain or compressed. */
export function parseJson(saved: Uint8Array): unknown {
  const { text } = unwrap(saved);
  // JSON.parse names no line, and would let a repeated key silently replace the first.
  new Core().checkJson(text);
  return JSON.parse(new TextDecoder().decode(text));
}
