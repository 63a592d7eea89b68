import { defined, isRecord } from "../base/objects";
import { parseJson } from "../files/json";
import { pulumiPackage, resourcesWithoutMapping } from "./package/release";
import type { Schema } from "./types";
import { schemaError, validateSchema } from "./validate";

/** Reads the bytes of a schema file, or of a Pulumi package schema: JSON in UTF-8 or UTF-16, plain or gzipped. */
export function parseSchema(bytes: Uint8Array): Schema {
  const json = parseJson(bytes);
  const schema = isRecord(json) && "name" in json && !("format" in json) ? fromPackageSchema(json) : json;
  validateSchema(schema);
  return schema;
}

function fromPackageSchema(json: unknown): Schema {
  // Loaded here, so that a scan with any other schema does not wait for its validator.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { readPackageSchema } = require("./package/spec") as typeof import("./package/spec");
  const release = readPackageSchema(json);
  const { name: provider, version } = release;
  if (Object.keys(release.resources).length === 0)
    throw schemaError(
      [],
      "it has no `format`, as a schema file has, and no `resources`, as a Pulumi package has",
    );
  const resources = resourcesWithoutMapping(release);
  return defined({ format: 1, provider, version, resources, pulumi: pulumiPackage(release, [], resources) });
}
