// Pulumi's wire form of secrets and unknowns.

import { isRecord } from "../base/objects";
import { DEFAULTS_KEY, SIGNATURE_KEY, UNKNOWN } from "../pulumi/special-values";

export { DEFAULTS_KEY, isSecret, isSigned, opened, secret, UNKNOWN } from "../pulumi/special-values";

/** Stands for a value that is not known until the deployment runs. */
export type Unknown = typeof UNKNOWN;

export const RESERVED_KEYS: ReadonlySet<string> = new Set([
  DEFAULTS_KEY,
  "__meta",
  "__pulumi_raw_state_delta",
]);

/** The engine has a sentinel for each type that it may know an unknown to have. Not a Set, which
 * Pulumi cannot serialise when a dynamic provider captures `isUnknown`. */
const UNKNOWNS: unknown[] = [
  UNKNOWN,
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
];

export type Values = Record<string, unknown>;

export function isUnknown(value: unknown): value is Unknown {
  return UNKNOWNS.includes(value);
}

export const FILE_SIGNATURES = {
  asset: "c44067f5952c0a294b673a41bacd8c17",
  archive: "0def7320c3a5731c473e5ecbe6d01bc7",
};

export function isFile(value: unknown, format: keyof typeof FILE_SIGNATURES): boolean {
  return isRecord(value) && value[SIGNATURE_KEY] === FILE_SIGNATURES[format];
}

export function holds(value: unknown, test: (value: unknown) => boolean): boolean {
  if (test(value)) return true;
  return (
    typeof value === "object" && value !== null && Object.values(value).some((each) => holds(each, test))
  );
}
