// Plans are made on plain values. This marks the secret ones as secret again afterwards.

import { type Spec, UNLISTED } from "./spec";
import { grewFrom, pairElements } from "./pairing";
import { read, reshaped } from "./read";
import { childAt, equal, mapChildren, type Path, type Step } from "./values";
import { holds, isSecret, opened, secret, UNKNOWN } from "./wire";

/** A value is secret if its config was, or, where the config has none, if its prior value was. */
export function keepSecrets(spec: Spec, value: unknown, config: unknown, prior?: unknown): unknown {
  if (value == null || !(holds(config, isSecret) || holds(prior, isSecret))) return value;
  const source = config ?? (value === UNKNOWN ? undefined : prior);
  if (isSecret(source)) return secret(value);
  if (!spec.nested || value === UNKNOWN) {
    if (!holds(source, isSecret)) return value;
    return equal(spec, value, read(spec, source)) ? source : secret(value);
  }
  const configOf = sourcesOf(spec, value, config);
  const priorOf = sourcesOf(spec, value, prior);
  return mapChildren(spec, value, (step, child, each) =>
    keepSecrets(child, each, configOf(step), priorOf(step)),
  );
}

/** Looks up children in wire form. Where it cannot tell which is which, a secret covers them all. */
function sourcesOf(spec: Spec, value: unknown, wire: unknown): (step: Step) => unknown {
  const container = reshaped(spec, opened(wire));
  const inherit = (child: unknown) =>
    child != null && (isSecret(wire) || isFlattenedSecret(spec, wire)) ? secret(child) : child;
  if (spec.kind !== "set" || !spec.element) return (step) => inherit(childAt(container, step));

  const plain = read(spec, wire);
  const pairs = pairElements(spec.element, [value], plain, grewFrom);
  const paired = new Set(pairs);
  const unpaired = Array.isArray(container) ? container.filter((_, index) => !paired.has(index)) : [];
  const doubt = holds(unpaired, isSecret) ? secret({}) : undefined;
  return (step) => {
    const index = pairs[Number(step)];
    return index === undefined ? doubt : inherit(childAt(container, index));
  };
}

/** Makes the values of `sensitive` and write-only attributes secret. It takes wire form. */
export function hideSensitive(spec: Spec, wire: unknown): unknown {
  if (wire == null || isSecret(wire)) return wire;
  if (isSensitive(spec)) return secret(wire);
  if (!spec.nested) return wire;
  // Reserved keys are no attributes, and stay.
  const hidden = mapChildren(spec, wire, (_, child, each) => hideSensitive(child, each));
  return spec.members && hidden !== wire ? { ...wire, ...(hidden as object) } : hidden;
}

/** A path that may be shown. Inside a secret, a key that the schema does not name is part of the value. */
export function withoutSecretKeys(spec: Spec, wire: unknown, [step, ...rest]: Path, inSecret = false): Path {
  if (step === undefined) return [];
  const container = reshaped(spec, opened(wire));
  const hidden = inSecret || isSensitive(spec) || isSecret(wire) || isFlattenedSecret(spec, wire);
  const member = spec.members?.get(String(step));
  const inner = withoutSecretKeys(member ?? spec.element ?? UNLISTED, childAt(container, step), rest, hidden);
  return [hidden && !member && typeof step === "string" ? "*" : step, ...inner];
}

/** Whether a single block is stored as a list whose one element is secret. */
function isFlattenedSecret({ members }: Spec, wire: unknown): boolean {
  return Array.isArray(wire) && members !== undefined && isSecret(wire[0]);
}

export function isSensitive({ schema, element }: Spec): boolean {
  return Boolean(
    schema.sensitive || schema.writeOnly || (element && !element.nested && isSensitive(element)),
  );
}
