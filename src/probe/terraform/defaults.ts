// Reads defaults off dry runs. docs/bundles.md lists the ways in which a dry run misleads.

import { isDeepStrictEqual } from "node:util";
import type { AttributeSchema } from "../../schema/types";
import { bearsMark, MARK } from "../mark";
import { isWithin, type Scene } from "./explore";
import type { Field } from "./fields";
import type { DryRun, ProbedResource } from "./provider";
import { build, marked, plain, read, type Recipe, UNKNOWN, UNSEEN } from "./values";

type SeenDefault = NonNullable<AttributeSchema["default"]>;

export async function learnDefaults(resource: ProbedResource, scene: Scene): Promise<void> {
  const { dryRun, shown } = scene;
  const rewritten = dryRun.legacy ? rewrittenBlocks(resource, scene.recipe, dryRun) : [];
  for (const leaf of shown) leaf.schema.default = onCreate(leaf, dryRun, rewritten);
  if (!dryRun.legacy) return;

  // A create hides `""`, and any default whose diff the provider suppresses. An update from a marked
  // value shows both, except in a set, where an edited element is a new one.
  const doubtful = shown.filter(({ schema, set }) => !schema.computed && !set && isScalar(schema));
  await confirm(resource, scene, doubtful, 3);
}

function onCreate(leaf: Field, { planned, legacy }: DryRun, rewritten: readonly Field[]): SeenDefault {
  const { schema, set } = leaf;
  const seen = read(planned, leaf);
  if (seen === null || seen === UNKNOWN) return "none";
  const value = plain(seen, schema);
  if (value === undefined || bearsMark(value)) return "unknown";
  if (!legacy) return { value };
  // The SDK allows no static default on a computed attribute, so this is the work of custom diff logic.
  if (schema.computed) return "unknown";
  if (typeof value === "object") return Object.keys(value ?? {}).length === 0 ? "none" : { value };
  if (value === "" && set) return "unknown";
  return !value && rewritten.some((block) => isWithin(leaf, block)) ? "unknown" : { value };
}

/** Blocks that custom diff logic has replaced whole. Each unset value in them reads as zero, but is no default. */
function rewrittenBlocks({ tree }: ProbedResource, recipe: Recipe, dryRun: DryRun): Field[] {
  const telltales = tree.leaves.filter((leaf) => {
    const seen = read(dryRun.planned, leaf);
    if (!leaf.parent || leaf.set || recipe.valueOf(leaf) !== null) return false;
    return seen === "" || (leaf.schema.computed && isZero(seen));
  });
  return tree.top.filter((block) => telltales.some((leaf) => isWithin(leaf, block)));
}

/** Checks each default with an update. If the marked values are refused, halves them up to `splits` times. */
async function confirm(
  resource: ProbedResource,
  scene: Scene,
  leaves: Field[],
  splits: number,
): Promise<void> {
  if (leaves.length === 0) return;
  const prior = new Map(leaves.map((leaf) => [leaf, otherThanDefault(leaf.schema)]));
  const dryRun = await dryRunUpdate(resource, scene.recipe, prior);
  if (!dryRun && splits > 0 && leaves.length > 1) {
    const middle = leaves.length >> 1;
    await confirm(resource, scene, leaves.slice(0, middle), splits - 1);
    await confirm(resource, scene, leaves.slice(middle), splits - 1);
    return;
  }
  const seenIn = (leaf: Field): unknown => (dryRun ? read(dryRun.planned, leaf) : UNSEEN);
  // A zero that the create did not show, or a `""`, suggests that custom diff logic replaced the block.
  const rewritten = resource.tree.top.filter((block) => {
    const inside = leaves.filter((leaf) => leaf.parent && isWithin(leaf, block));
    const isTelltale = (leaf: Field): boolean =>
      seenIn(leaf) === "" || (leaf.schema.default === "none" && isZero(seenIn(leaf)));
    return inside.some(isTelltale) && !inside.some((leaf) => seenIn(leaf) === null);
  });
  for (const leaf of leaves) {
    const { schema } = leaf;
    const seen = seenIn(leaf);
    const changed = seen !== UNSEEN && seen !== UNKNOWN && seen !== prior.get(leaf);
    if (changed) {
      const isArtefact = seen !== null && !seen && rewritten.some((block) => isWithin(leaf, block));
      schema.default = isArtefact ? "unknown" : onUpdate(schema, seen);
      schema.forceNew = dryRun?.replaced.has(leaf.path.join("."));
    } else if (schema.default === "none") schema.default = "unknown";
  }
}

function onUpdate(schema: AttributeSchema, seen: unknown): SeenDefault {
  const created = schema.default ?? "unknown";
  const value = plain(seen, schema);
  if (created === "unknown" || value === undefined || bearsMark(value)) return "unknown";
  if (value === null) return created === "none" ? "none" : "unknown";
  if (typeof created !== "object") return { value };
  return isDeepStrictEqual(created.value, value) ? created : "func";
}

/** Asks about an update to the recipe, from a state that differs from it in the given values. */
export function dryRunUpdate(
  resource: ProbedResource,
  recipe: Recipe,
  prior: ReadonlyMap<Field, unknown>,
): Promise<DryRun | undefined> {
  const { top } = resource.tree;
  const known = (leaf: Field): unknown => {
    const value = recipe.valueOf(leaf);
    return value === UNKNOWN ? marked(leaf.schema) : value;
  };
  const state = build(top, {
    ...recipe,
    valueOf: (leaf) => (prior.has(leaf) ? prior.get(leaf) : known(leaf)),
  });
  if (top.some(({ name, schema }) => name === "id" && schema.type === "string")) state.id = MARK;
  return resource.dryRun(build(top, recipe), state);
}

function otherThanDefault(schema: AttributeSchema): unknown {
  return typeof schema.default === "object" && schema.default.value === true ? false : marked(schema);
}

function isScalar({ type }: AttributeSchema): boolean {
  return type === "string" || type === "bool" || type === "int" || type === "float";
}

function isZero(value: unknown): boolean {
  return value === 0 || value === false;
}
