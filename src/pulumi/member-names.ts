import { isRecord } from "../base/objects";

/**
 * A member of an object that Pulumi reads into a Go struct, which matches names in any letter case and
 * takes the last. `name` is in ASCII. The core has the same rule, in assembly/state/member-names.ts.
 */
export function structMember(object: unknown, name: string): unknown {
  if (!isRecord(object)) return undefined;
  return Object.entries(object).findLast(([key]) => foldedName(key) === foldedName(name))?.[1];
}

/** Lower-casing takes care of the Kelvin sign, and leaves the long s, which Go folds too. */
export function foldedName(name: string): string {
  return name.toLowerCase().replaceAll("\u017f", "s");
}
