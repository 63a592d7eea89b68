import { Core } from "../core/core";
import { unwrap } from "../core/form";
import type { Schema } from "./types";
import { validateSchema } from "./validate";

/** Reads the bytes of a schema file: JSON in UTF-8 or UTF-16, plain or gzipped. */
export function parseSchema(bytes: Uint8Array): Schema {
  const { text } = unwrap(bytes);
  // JSON.parse names no line, and would let a repeated attribute silently replace the first.
  new Core().checkJson(text);
  const schema: unknown = JSON.parse(new TextDecoder().decode(text));
  validateSchema(schema);
  return schema;
}
