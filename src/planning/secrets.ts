// Plans are made on plain values. This marks the secret ones as secret again afterwards: by their place in the inputs,
// by what the schema declares, and by their values, wherever a service or a handler has put them.

import { isRecord, mapMembers, own } from "../base/objects";
import {
  hasSecret,
  isSecret,
  opened,
  type Plain,
  secret,
  unmarked,
  type Wire,
  type WireObject,
} from "./forms";
import { type Spec, UNLISTED } from "./spec";
import { grewFrom, grewInto, pairElements } from "./pairing";
import { read, reshaped } from "./read";
import { childAt, childrenOf, equal, mapChildren, type Path, type Step } from "./values";
import { isSigned, isUnknown, RESERVED_KEYS, UNKNOWN } from "../pulumi/special-values";

/** A value is secret if its config was, or, where the config has none, if its prior value was. */
export function keepSecrets(spec: Spec, value: Plain, config: Wire, prior?: Wire): Wire {
  if (value == null || !(hasSecret(config) || hasSecret(prior))) return unmarked(value);
  const source = config ?? (value === UNKNOWN ? undefined : prior);
  if (isSecret(source)) return secret(value);
  if (!spec.nested || value === UNKNOWN) {
    if (!hasSecret(source)) return unmarked(value);
    return equal(spec, value, read(spec, source)) ? source : secret(value);
  }
  const configOf = sourcesOf(spec, value, config);
  const priorOf = sourcesOf(spec, value, prior);
  return mapChildren(spec, unmarked(value), (step, child) =>
    keepSecrets(child, childAt(value, step), configOf(step), priorOf(step)),
  );
}

/**
 * Looks up children in wire form. Elements go by their content, since a service may reorder even a list.
 * A child with no source of its own is secret wherever any of the unclaimed sources is.
 */
function sourcesOf(spec: Spec, value: Plain, wire: Wire): (step: Step) => Wire {
  if (!spec.element) return (step) => wireChild(spec, wire, step);

  const pairs = spec.kind === "map" ? undefined : elementSources(spec, spec.element, value, read(spec, wire));
  const sourceOf = (step: Step) => (pairs ? pairs[Number(step)] : step);
  const claimed = new Set(childrenOf(spec, value).map(([step]) => sourceOf(step)));
  const doubt = childrenOf(spec, reshaped(spec, opened(wire)))
    .filter(([step]) => !claimed.has(step))
    .map(([step]) => wireChild(spec, wire, step))
    .filter((each) => hasSecret(each))
    .reduce(overlaid, undefined);
  return (step) => wireChild(spec, wire, sourceOf(step) ?? -1) ?? doubt;
}

function elementSources(spec: Spec, element: Spec, value: Plain, source: Plain): (number | undefined)[] {
  const isInOrder = spec.kind === "list" && Array.isArray(value) && grewInto(spec, source ?? [], value);
  return isInOrder ? [...value.keys()] : pairElements(element, [value], source, grewFrom);
}

/** A value that has a secret wherever either of two has one. */
function overlaid(a: Wire, b: Wire): Wire {
  if (!hasSecret(a) || isSecret(b)) return b ?? a;
  if (!hasSecret(b) || isSecret(a)) return a;
  if (Array.isArray(a) && Array.isArray(b)) return a.concat(b);
  if (!isRecord(a) || !isRecord(b)) return secret(a);
  return Object.fromEntries(
    Object.keys({ ...a, ...b }).map((key) => [key, overlaid(own(a, key), own(b, key))]),
  );
}

/**
 * Marks what the schema says is secret: `sensitive`, write-only and `secretFrom` values. With `hasUnmarked`, the host has
 * opened every secret, so any source that is set may be one.
 */
export function hideSensitive(spec: Spec, wire: Wire, hasUnmarked = false): Wire {
  if (wire == null || isSecret(wire)) return wire;
  if (isSensitive(spec)) return secret(wire);
  if (!spec.nested) return wire;
  const hidden = mapChildren(spec, wire, (_, child, each) => hideSensitive(child, each, hasUnmarked));
  // Reserved keys are no attributes, and stay.
  return spec.members && hidden !== wire
    ? hideDerived(spec.members, { ...(wire as WireObject), ...(hidden as WireObject) }, hasUnmarked)
    : hidden;
}

function hideDerived(
  members: ReadonlyMap<string, Spec>,
  values: WireObject,
  hasUnmarked: boolean,
): WireObject {
  const isSource = (name: string) =>
    members.get(name)?.schema.writeOnly ||
    (hasUnmarked ? own(values, name) != null : hasSecret(own(values, name)));
  for (const [name, { behaviour }] of members) {
    const value = own(values, name);
    if (value == null || isSecret(value) || !behaviour.secretFrom?.some(isSource)) continue;
    // Others may derive from this one in turn.
    return hideDerived(members, { ...values, [name]: secret(value) }, hasUnmarked);
  }
  return values;
}

/** A path that may be shown. Inside a secret, a key that the schema does not name is part of the value. */
export function withoutSecretKeys(spec: Spec, wire: Wire, [step, ...rest]: Path, inSecret = false): Path {
  if (step === undefined) return [];
  const child = wireChild(spec, wire, step);
  const hidden = inSecret || isSensitive(spec) || isWhollySecret(spec, wire);
  const member = spec.members?.get(String(step));
  const inner = withoutSecretKeys(member ?? spec.element ?? UNLISTED, child, rest, hidden);
  return [hidden && !member && typeof step === "string" ? "*" : step, ...inner];
}

/** A child of a value in wire form. A child of a secret is a secret. */
export function wireChild(spec: Spec, wire: Wire, step: Step): Wire {
  const child = childAt(reshaped(spec, opened(wire)), step);
  return child != null && isWhollySecret(spec, wire) ? secret(child) : child;
}

/** A single block may be stored as a list, with the mark on its one element. */
function isWhollySecret({ members }: Spec, wire: Wire): boolean {
  return isSecret(wire) || (members !== undefined && Array.isArray(wire) && isSecret(wire[0]));
}

export function isSensitive({ schema, element }: Spec): boolean {
  return Boolean(
    schema.sensitive || schema.writeOnly || (element && !element.nested && isSensitive(element)),
  );
}

/** A text is marked anywhere. Equal numbers are often chance, so they count only within one attribute. */
export function markEchoes(state: WireObject, given: readonly Wire[]): WireObject {
  const texts = secretsAmong(given, "string");
  return mapMembers(state, (value, name) => {
    const attribute = given.map((values) => childAt(values, name));
    const numbers = secretsAmong(attribute, "number");
    return marked(value, (leaf) => texts.has(leaf) || numbers.has(leaf));
  });
}

/** The program's inputs come first. A value that they also give openly is no secret, except at its own place. */
export function secretsAmong(given: readonly Wire[], type: "string" | "number"): Set<Wire> {
  const open = new Set(leavesOf(given[0], false));
  const hidden = given.flatMap((values) => leavesOf(values, true));
  return new Set(
    hidden.filter((each) => typeof each === type && each !== "" && !isUnknown(each) && !open.has(each)),
  );
}

function marked(wire: Wire, isGiven: (leaf: Wire) => boolean): Wire {
  if (Array.isArray(wire)) return wire.map((each) => marked(each, isGiven));
  if (!isRecord(wire) || isSigned(wire)) return isGiven(identityOf(wire)) ? secret(wire) : wire;
  if (Object.keys(wire).some(isGiven)) return secret(wire);
  return mapMembers(wire, (each) => marked(each, isGiven));
}

/** The single values inside secrets, or else those outside them. A file counts as its hash. */
export function leavesOf(wire: Wire, wantsSecret: boolean, inSecret = false): Wire[] {
  if (isSecret(wire)) return leavesOf(wire.value, wantsSecret, true);
  if (wire == null) return [];
  if (typeof wire !== "object" || isSigned(wire)) return inSecret === wantsSecret ? [identityOf(wire)] : [];
  return Object.entries(wire).flatMap(([key, each]) =>
    RESERVED_KEYS.has(key) ? [] : leavesOf(each, wantsSecret, inSecret),
  );
}

function identityOf(leaf: Wire): Wire {
  return isRecord(leaf) ? leaf.hash : leaf;
}
