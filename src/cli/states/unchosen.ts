// A bundled schema judges its provider even when nobody named it. Nothing is stripped that way in silence.

import { editedTypes } from "../../fleet/edits";
import type { SchemaUse } from "../../fleet/schemas";
import type { StackReport } from "../../fleet/types";

/** Returns a function that gives the warnings which a stack calls for, and each of them only once. */
export function unchosenVersions(schemas: readonly SchemaUse[]): (stack: StackReport) => string[] {
  const untold = new Set(schemas.filter(({ assumed }) => assumed));
  return (stack) => {
    const types = untold.size > 0 ? editedTypes(stack) : [];
    return [...untold]
      .filter(({ provider }) => types.some((type) => type.startsWith(`${provider}:`)))
      .map((schema) => {
        untold.delete(schema);
        const { provider, version = "" } = schema;
        return `warning: ${provider} is stripped against ${version}, the newest bundled version, which nobody chose: --to ${provider}@MAJOR chooses one, and --provider NAME limits the run to the providers that you name`;
      });
  };
}
