import { parseJson } from "../files/json";
import type { Schema } from "./types";
import { validateSchema } from "./validate";

/** Reads the bytes of a schema file: JSON in UTF-8 or UTF-16, plain or gzipped. */
export function parseSchema(bytes: Uint8Array): Schema {
  const schema = parseJson(bytes);
  validateSchema(schema);
  return schema;
}
