// Finds and removes what `__defaults` lists, in inputs that are plain values.

import { DestaleError } from "../base/errors";
import { isRecord, mapMembers, own, withMembers } from "../base/objects";
import { formatPath, type Path } from "./property-paths";
import { DEFAULTS_KEY, isSecret, isSigned, opened } from "./special-values";
import type { Struct } from "./protocol/struct";

interface KeyPlace {
  steps: Path;
  /** Its place in its `__defaults`. */
  entry: number;
}

export interface ListedKey extends KeyPlace {
  /** As in a finding: `ingress[0].protocol`, and `ingress.protocol`. */
  path: string;
  attribute: string;
}

/** Every entry of every `__defaults`, at any depth. With `emptyLists`, an empty one below the top counts as a key itself. */
export function listedKeys(inputs: Struct, { emptyLists = false } = {}): ListedKey[] {
  const found: ListedKey[] = [];
  const visit = (value: unknown, parent: Path): void => {
    const open = opened(value);
    if (Array.isArray(open)) open.forEach((element, index) => visit(element, [...parent, index]));
    if (!isBlock(open)) return;
    const isEmptyInner = emptyLists && parent.length > 0 && listOf(open)?.length === 0;
    const list = isEmptyInner ? [DEFAULTS_KEY] : (listOf(open) ?? []);
    for (const [key, entry] of new Map(list.map((key, entry) => [key, entry]))) {
      if (typeof key !== "string" || (key === DEFAULTS_KEY && !isEmptyInner)) continue;
      const steps = [...parent, key];
      const attribute = formatPath(steps.filter((step) => typeof step === "string"));
      found.push({ steps, entry, path: formatPath(steps), attribute });
    }
    for (const [key, member] of Object.entries(open)) {
      if (typeof member === "object") visit(member, [...parent, key]);
    }
  };
  visit(inputs, []);
  return found;
}

/** The value at a path, out of its secret. `undefined` if there is none. */
export function valueAt(inputs: unknown, steps: Path): unknown {
  let value = opened(inputs);
  for (const step of steps) {
    if (typeof step === "number") value = Array.isArray(value) ? opened(value[step]) : undefined;
    else value = isBlock(value) ? opened(own(value, step)) : undefined;
  }
  return value;
}

export function listOf(block: unknown): unknown[] | undefined {
  const list = isBlock(block) ? own(block, DEFAULTS_KEY) : undefined;
  return Array.isArray(list) ? list : undefined;
}

/** A copy in which `change` has been through each object, outermost first. Secrets stay secret. */
export function mapBlocks(inputs: Struct, change: (block: Struct, steps: Path) => Struct): Struct {
  const visit = (value: unknown, steps: Path): unknown => {
    if (isSecret(value)) return { ...value, value: visit(value.value, steps) };
    if (Array.isArray(value)) return value.map((element, index) => visit(element, [...steps, index]));
    if (!isBlock(value)) return value;
    return mapMembers(change(value, steps), (member, key) => visit(member, [...steps, key]));
  };
  return visit(inputs, []) as Struct;
}

/** Not a secret, an asset, an archive, an output or a resource reference. */
function isBlock(value: unknown): value is Struct {
  return isRecord(value) && !isSigned(value);
}

/** What the program set: the inputs without any `__defaults`, or any value that one lists and `keeps` does not. */
export function withoutDefaults(inputs: Struct, keeps: (steps: Path) => boolean = () => false): Struct {
  return mapBlocks(inputs, (block, steps) => {
    const listed = new Set([DEFAULTS_KEY, ...(listOf(block) ?? [])]);
    return withMembers(block, (key) => !listed.has(key) || keeps([...steps, key]));
  });
}

/**
 * The inputs without these keys and their entries, for a call and not for a stored state. Only what lies on the
 * way to a key is copied, so all else keeps its identity, its prototype and its exact numbers and strings.
 * `keys` come in the order of a walk: an object's own first, then those of each member in turn.
 */
export function withoutKeys<T>(inputs: T, keys: readonly KeyPlace[]): T {
  return keys.length === 0 ? inputs : (rewrite(inputs as Struct, keys, 0) as T);
}

function rewrite(value: Struct, keys: readonly KeyPlace[], depth: number): Struct {
  if (value instanceof Map || value instanceof Set) {
    throw new DestaleError("invalid-value", "the inputs are not plain data: a block is a Map or a Set");
  }
  // A walk enters no signed object but a secret.
  if (isSigned(value)) return { ...value, value: rewrite(value.value as Struct, keys, depth) };
  let next = keys.findIndex(({ steps }) => steps.length > depth + 1);
  if (next < 0) next = keys.length;
  const copy = Array.isArray(value)
    ? (value.slice() as unknown as Struct)
    : blockWithout(value, keys.slice(0, next));
  while (next < keys.length) {
    const first = next;
    const step = keys[first]?.steps[depth] ?? "";
    while (keys[next]?.steps[depth] === step) next++;
    // A block that goes as a whole may list keys of its own.
    if (Object.hasOwn(copy, step))
      copy[step] = rewrite(value[step] as Struct, keys.slice(first, next), depth + 1);
  }
  return copy;
}

function blockWithout(block: Struct, keys: readonly KeyPlace[]): Struct {
  if (keys.length === 0) return { ...block };
  if (keys[0]?.steps.at(-1) === DEFAULTS_KEY) return withMembers(block, (key) => key !== DEFAULTS_KEY);
  const list = block[DEFAULTS_KEY] as unknown[];
  const names = new Set(keys.map(({ entry }) => list[entry]));
  const copy = withMembers(block, (key) => !names.has(key));
  // Even an empty list stays, since the bridge takes every value of an object that has none for a default.
  copy[DEFAULTS_KEY] = list.filter((name) => !names.has(name));
  return copy;
}
