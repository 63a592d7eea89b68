import { isRecord } from "../base/objects";

/**
 * A member of an object that Pulumi reads into a Go struct, which matches names in any letter case and
 * takes the last. `name` is in ASCII. The core has the same rule, in assembly/state/member-names.ts.
 */
export function structMember(object: unknown, name: string): unknown {
  if (!isRecord(object)) return undefined;
  // Lower-casing takes care of the Kelvin sign, and leaves the long s, which Go folds too.
  const fold = (key: string): string => key.toLowerCase().replaceAll("\u017f", "s");
  return Object.entries(object).findLast(([key]) => fold(key) === fold(name))?.[1];
}
