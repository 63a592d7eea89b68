// What a plugin mends as it reads stored outputs. A stand-in for it lacks these steps, so a rehearsal takes them itself.

import { isRecord, own } from "../base/objects";
import { propertyAt } from "./target";
import type { AllowedValues, Mend, PropertyType, PulumiType } from "./types";
import { isOlder } from "./version";

/** The mends that this release of the provider has. A major version alone stands for its newest release. */
export function mendsOf({ mends = [] }: PulumiType, release: string | undefined): Mend[] {
  return mends.filter(({ since }) => !since || !release?.includes(".") || !isOlder(release, since));
}

/** The allowed value that differs from this one at most in case. */
function respelled(value: string, { oneOf = [] }: AllowedValues = {}): string | undefined {
  const lower = value.toLowerCase();
  return oneOf.find((each): each is string => typeof each === "string" && each.toLowerCase() === lower);
}

/**
 * A copy of the outputs as the plugin's own state hooks leave them. State upgraders are Terraform's, and every
 * plugin runs those. A value inside a secret is left as it is, and so is one that only the hook's code can compute.
 */
export function mendedOutputs(
  outputs: Record<string, unknown>,
  type: PulumiType,
  release: string | undefined,
): Record<string, unknown> {
  const hooks = mendsOf(type, release).filter((mend) => mend.belowSchemaVersion === undefined);
  if (hooks.length === 0) return outputs;
  const copy = structuredClone(outputs);
  for (const mend of hooks) {
    if (mend.does === "reset-version") {
      delete copy.__meta;
      continue;
    }
    const keys = mend.path.split(".");
    const key = keys.at(-1) ?? "";
    for (const holder of holdersOf(copy, keys.slice(0, -1))) {
      const value = mendedValue(own(holder, key), holder, mend, type);
      if (value === undefined) delete holder[key];
      else holder[key] = value;
    }
  }
  return copy;
}

/** The objects that these keys lead to, through any lists on the way. */
export function holdersOf(value: unknown, keys: readonly string[]): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap((element) => holdersOf(element, keys));
  if (!isRecord(value)) return [];
  const [first, ...rest] = keys;
  return first === undefined ? [value] : holdersOf(own(value, first), rest);
}

function mendedValue(
  stored: unknown,
  holder: Record<string, unknown>,
  mend: Mend,
  type: PulumiType,
): unknown {
  const { does, path, value, from } = mend;
  if (does === "fill") return stored ?? (from ? own(holder, from) : value) ?? stored;
  if (does === "convert") return reshaped(stored, propertyAt(type, "outputs", path.split(".")));
  if (typeof stored !== "string") return stored;
  return respelled(stored, own(type.allowedValues ?? {}, path)) ?? stored;
}

function reshaped(stored: unknown, target: PropertyType | undefined): unknown {
  if (target === undefined) return undefined;
  const takesList = typeof target === "object" && "list" in target;
  if (stored === undefined || stored === null || takesList === Array.isArray(stored)) return stored;
  return Array.isArray(stored) ? stored[0] : [stored];
}
