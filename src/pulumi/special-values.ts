// Pulumi's special values, as they are on the wire and in Node.

import { isRecord } from "../base/objects";

export const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
export const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
export const DEFAULTS_KEY = "__defaults";

export function isSecret(value: unknown): value is { value: unknown } {
  return isRecord(value) && value[SIGNATURE_KEY] === SECRET_SIGNATURE && Object.hasOwn(value, "value");
}

/** An asset, an archive, a resource reference, or a secret of either form. */
export function isSigned(value: unknown): boolean {
  return isRecord(value) && Object.hasOwn(value, SIGNATURE_KEY);
}

export function secret(value: unknown): unknown {
  return isSecret(value) ? value : { [SIGNATURE_KEY]: SECRET_SIGNATURE, value };
}

/** Takes off the outer envelopes, and leaves those further in. */
export function opened(value: unknown): unknown {
  return isSecret(value) ? opened(value.value) : value;
}
