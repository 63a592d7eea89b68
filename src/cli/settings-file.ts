import { isRecord } from "../base/objects";
import { parseJson } from "../files/json";
import { readNamedFile } from "../files/named";
import type { JsonValue } from "../schema/types";

/** The provider settings in the file that `--config` names, if it was given. */
export function readSettings(path: string | undefined): Record<string, JsonValue> | undefined {
  if (path === undefined) return undefined;
  return readNamedFile(path, "usage", (saved) => {
    const settings = parseJson(saved);
    if (isRecord(settings)) return settings as Record<string, JsonValue>;
    throw new Error("expected an object of provider settings");
  });
}
