// Helpers for plain values, as `read` gives them: secrets are unwrapped, every unknown is UNKNOWN, and
// a null attribute has no key.

import { isRecord, own } from "../base/objects";
import type { Path, Step } from "../pulumi/property-paths";
import { type Spec, UNLISTED } from "./spec";
import { holds, isUnknown, UNKNOWN, type Values } from "../pulumi/special-values";

export type { Path, Step };

export type Child = [step: Step, spec: Spec, value: unknown];

/** All of an object's attributes, null ones too, or a collection's elements. None for null or unknown. */
export function childrenOf(spec: Spec, value: unknown): Child[] {
  const { members, element } = spec;
  if (element && spec.kind !== "map") {
    return Array.isArray(value) ? value.map((each, index) => [index, element, each]) : [];
  }
  if (!isRecord(value)) return [];
  if (element) return Object.entries(value).map(([key, each]) => [key, element, each]);
  if (!members) return [];
  const children: Child[] = [];
  for (const [name, member] of members) children.push([name, member, own(value, name)]);
  if (spec.open) {
    for (const key of Object.keys(value)) if (!members.has(key)) children.push([key, UNLISTED, value[key]]);
  }
  return children;
}

/** The inside of an unknown is unknown, and that of a null is null. */
export function childAt(value: unknown, step: Step): unknown {
  if (value === UNKNOWN) return UNKNOWN;
  if (typeof value !== "object" || value === null) return undefined;
  return own(value as Values, String(step)) ?? undefined;
}

/** A copy of a container with each child replaced. Anything else comes back as it is. */
export function mapChildren(spec: Spec, value: unknown, change: (...child: Child) => unknown): unknown {
  const changed = childrenOf(spec, value).map((child) => [child[0], change(...child)] as const);
  return rebuilt(spec, value, changed);
}

/** One child at a time, so that authors' functions run in the schema's order. */
export async function mapChildrenInTurn(
  spec: Spec,
  value: unknown,
  change: (...child: Child) => Promise<unknown>,
): Promise<unknown> {
  const changed: [Step, unknown][] = [];
  for (const child of childrenOf(spec, value)) changed.push([child[0], await change(...child)]);
  return rebuilt(spec, value, changed);
}

function rebuilt(spec: Spec, value: unknown, children: (readonly [Step, unknown])[]): unknown {
  if (children.length === 0) return value;
  if (Array.isArray(value)) return children.map(([, child]) => child ?? null);
  if (spec.members) return Object.fromEntries(children.filter(([, child]) => child != null));
  return Object.fromEntries(children.map(([key, child]) => [key, child ?? null]));
}

export function isNull(spec: Spec, value: unknown): boolean {
  return value == null || (spec.block && Array.isArray(value) && value.length === 0);
}

export function equal(spec: Spec, a: unknown, b: unknown): boolean {
  return a === b || keyOf(spec, a) === keyOf(spec, b);
}

/** A text that two values share exactly when they are equal. */
export function keyOf(spec: Spec, value: unknown): string {
  if (isNull(spec, value)) return "null";
  if (typeof value !== "object") return JSON.stringify(value);
  if (spec.kind === "dynamic") return JSON.stringify(value, sortedMembers);
  const children = childrenOf(spec, value);
  if (Array.isArray(value)) {
    const keys = children.map(([, element, each]) => keyOf(element, each));
    return `[${(spec.kind === "set" ? [...new Set(keys)].sort() : keys).join()}]`;
  }
  const keys = children.map(([key, child, each]) =>
    spec.members && isNull(child, each) ? "" : `${JSON.stringify(key)}:${keyOf(child, each)},`,
  );
  return `{${keys.sort().join("")}}`;
}

function sortedMembers(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Drops repeated set elements. Two that hold an unknown may yet differ, and both stay. */
export function distinct(spec: Spec, value: unknown): unknown {
  const { element } = spec;
  const inner = mapChildren(spec, value, (_, child, each) => distinct(child, each));
  if (spec.kind !== "set" || !element || !Array.isArray(inner)) return inner;
  const seen = new Set<string>();
  return inner.filter((each) => holds(each, isUnknown) || seen.size < seen.add(keyOf(element, each)).size);
}
