// Plans are made on plain values. This puts the envelopes back.

import { type Node, UNLISTED } from "./node";
import { grewFrom, pairElements } from "./pairing";
import { read, reshaped } from "./read";
import { childAt, equal, mapChildren, type Path, type Step } from "./values";
import { holds, isSecret, opened, secret, UNKNOWN } from "./wire";

/** A value is secret if its config was, or, where the config has none, if its prior value was. */
export function keepSecrets(node: Node, value: unknown, config: unknown, prior?: unknown): unknown {
  if (value == null || !(holds(config, isSecret) || holds(prior, isSecret))) return value;
  const source = config ?? (value === UNKNOWN ? undefined : prior);
  if (isSecret(source)) return secret(value);
  if (!node.nested || value === UNKNOWN) {
    if (!holds(source, isSecret)) return value;
    return equal(node, value, read(node, source)) ? source : secret(value);
  }
  const configOf = sourcesOf(node, value, config);
  const priorOf = sourcesOf(node, value, prior);
  return mapChildren(node, value, (step, child, each) =>
    keepSecrets(child, each, configOf(step), priorOf(step)),
  );
}

/** Looks up children in wire form. Where it cannot tell which is which, a secret covers them all. */
function sourcesOf(node: Node, value: unknown, wire: unknown): (step: Step) => unknown {
  const container = reshaped(node, opened(wire));
  const inherit = (child: unknown) =>
    child != null && (isSecret(wire) || isFlattenedSecret(node, wire)) ? secret(child) : child;
  if (node.kind !== "set" || !node.element) return (step) => inherit(childAt(container, step));

  const plain = read(node, wire);
  const pairs = pairElements(node.element, [value], plain, grewFrom);
  const paired = new Set(pairs);
  const unpaired = Array.isArray(container) ? container.filter((_, index) => !paired.has(index)) : [];
  const doubt = holds(unpaired, isSecret) ? secret({}) : undefined;
  return (step) => {
    const index = pairs[Number(step)];
    return index === undefined ? doubt : inherit(childAt(container, index));
  };
}

/** Makes the values of `sensitive` and write-only attributes secret. It takes wire form. */
export function hideSensitive(node: Node, wire: unknown): unknown {
  if (wire == null || isSecret(wire)) return wire;
  if (isSensitive(node)) return secret(wire);
  if (!node.nested) return wire;
  // Reserved keys are no attributes, and stay.
  const hidden = mapChildren(node, wire, (_, child, each) => hideSensitive(child, each));
  return node.members && hidden !== wire ? { ...wire, ...(hidden as object) } : hidden;
}

/** A path that may be shown. Inside a secret, a key that the schema does not name is part of the value. */
export function withoutSecretKeys(node: Node, wire: unknown, [step, ...rest]: Path, inSecret = false): Path {
  if (step === undefined) return [];
  const container = reshaped(node, opened(wire));
  const hidden = inSecret || isSensitive(node) || isSecret(wire) || isFlattenedSecret(node, wire);
  const member = node.members?.get(String(step));
  const inner = withoutSecretKeys(member ?? node.element ?? UNLISTED, childAt(container, step), rest, hidden);
  return [hidden && !member && typeof step === "string" ? "*" : step, ...inner];
}

/** One block, stored as a list of one secret. */
function isFlattenedSecret({ members }: Node, wire: unknown): boolean {
  return Array.isArray(wire) && members !== undefined && isSecret(wire[0]);
}

export function isSensitive({ schema, element }: Node): boolean {
  return Boolean(
    schema.sensitive || schema.writeOnly || (element && !element.nested && isSensitive(element)),
  );
}
