import type { AttributeSchema } from "./types";

/** The gate that the verdict shares with Check: what Check would never fill in is what gets stripped. */
export function isRetired({ removed, deprecated, required }: AttributeSchema): boolean {
  return removed === true || (deprecated === true && required !== true);
}
