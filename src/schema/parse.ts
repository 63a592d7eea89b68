import { isRecord } from "../base/objects";
import { parseJson } from "../files/json";
import type { Schema } from "./types";
import { validateSchema } from "./validate";

/** Reads the bytes of a schema file, or of a Pulumi package schema: JSON in UTF-8 or UTF-16, plain or gzipped. */
export function parseSchema(bytes: Uint8Array): Schema {
  let schema = parseJson(bytes);
  if (isRecord(schema) && "name" in schema && !("format" in schema)) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- No other schema waits for it to load.
    const { schemaOfPackage } = require("./package/spec") as typeof import("./package/spec");
    schema = schemaOfPackage(schema);
  }
  validateSchema(schema);
  return schema;
}
