// Finds what `__defaults` lists in inputs for which there is no schema to follow.

import { isRecord, mapMembers, own, withMembers } from "../base/objects";
import { formatPath, type Path } from "./property-paths";
import { DEFAULTS_KEY, isSecret, isSigned, opened } from "./special-values";
import type { Struct } from "./protocol/struct";

export interface ListedKey {
  steps: Path;
  /** As in a finding: `ingress[0].protocol`, and `ingress.protocol`. */
  path: string;
  attribute: string;
}

/** Every entry of every `__defaults`, at any depth. */
export function listedKeys(inputs: Struct): ListedKey[] {
  const found: ListedKey[] = [];
  const visit = (value: unknown, parent: Path): void => {
    const open = opened(value);
    if (Array.isArray(open)) open.forEach((element, index) => visit(element, [...parent, index]));
    if (!isBlock(open)) return;
    const listed = new Set(listOf(open)?.filter((entry) => typeof entry === "string"));
    for (const key of listed) {
      const steps = [...parent, key];
      const attribute = formatPath(steps.filter((step) => typeof step === "string"));
      found.push({ steps, path: formatPath(steps), attribute });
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

/** A value and its entry go together, and an emptied list stays. */
export function withoutKeys(inputs: Struct, stale: readonly ListedKey[]): Struct {
  const paths = new Set(stale.map(({ path }) => path));
  return mapBlocks(inputs, (block, steps) => {
    const list = listOf(block);
    if (!list) return block;
    const stays = (key: unknown): boolean =>
      typeof key !== "string" || !paths.has(formatPath([...steps, key]));
    return { ...withMembers(block, stays), [DEFAULTS_KEY]: list.filter(stays) };
  });
}
