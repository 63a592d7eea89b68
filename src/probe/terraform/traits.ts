// What else the protocol's schema leaves out: which changes replace, and which numbers are whole.

import { dryRunUpdate } from "./defaults";
import { isWithin, type Scene } from "./explore";
import type { Field } from "./fields";
import type { DryRun, ProbedResource } from "./provider";
import { build, isKnown, marked, read, UNKNOWN } from "./values";

export async function learnForceNew(resource: ProbedResource, { recipe, dryRun }: Scene): Promise<void> {
  const { top, leaves } = resource.tree;
  const { blocks } = recipe;
  const present = leaves.filter(({ parent }) => !parent || blocks.has(parent));
  if (present.every(({ schema }) => schema.forceNew !== undefined)) return;
  const allUnknown = { blocks, valueOf: () => UNKNOWN };

  if (dryRun.legacy) {
    // On a create the SDK names each ForceNew attribute that has a diff. An unknown value upsets less
    // custom diff logic than a marked one, but does not show whether its diff was suppressed.
    const set = await resource.dryRun(build(top, { blocks, valueOf: ({ schema }) => marked(schema) }));
    const answer = set ?? (await resource.dryRun(build(top, allUnknown)));
    const changed = (field: Field): boolean => Boolean(set) && isKnown(read(set?.planned, field));
    if (answer) record([...blocks, ...present], answer, changed);
  } else {
    // Marked strings fail the types that parse theirs, such as ARNs.
    const answer =
      (await dryRunUpdate(resource, allUnknown, new Map())) ??
      (await dryRunUpdate(resource, allUnknown, new Map(present.map((leaf) => [leaf, null]))));
    if (answer) record([...blocks, ...present], answer, ({ children }) => children?.length !== 0);
  }
}

function record(
  fields: readonly Field[],
  { replaced, legacy }: DryRun,
  changed: (field: Field) => boolean,
): void {
  const named = fields.filter(({ path }) => replaced.has(path.join(".")));
  // The answer names a set, and not the attribute in it that replaces. In the Framework, a block that
  // replaces does so for any change inside it. Either way, the attributes inside stay unknown.
  const vague = named.filter(({ schema, children }) => children && (schema.type === "set" || !legacy));
  for (const field of fields) {
    const isSetBlock = field.children && field.schema.type === "set";
    if (named.includes(field) && !isSetBlock) field.schema.forceNew = true;
    else if (!vague.some((block) => isWithin(field, block)) && changed(field))
      field.schema.forceNew ??= false;
  }
}

/** Repeats until nothing more is learnt, since the Framework complains of only one number at a time. */
export async function learnIntegers(resource: ProbedResource): Promise<void> {
  for (;;) {
    const numbers = resource.tree.leaves.filter(({ schema }) => (schema.element ?? schema).type === "float");
    const whole = numbers.length > 0 ? await refusingFractions(resource, numbers) : [];
    if (whole.length === 0) return;
    for (const { schema } of whole) (schema.element ?? schema).type = "int";
  }
}

/** Gives each number a fraction of its own, and reads which of them the provider objects to. */
async function refusingFractions(resource: ProbedResource, numbers: readonly Field[]): Promise<Field[]> {
  const { top, branches } = resource.tree;
  const valueOf = (leaf: Field): unknown => {
    const index = numbers.indexOf(leaf);
    // The SDK does not validate a block that holds an unknown value.
    if (index < 0 || leaf.schema.type === "map") return leaf.schema.required ? marked(leaf.schema) : null;
    return leaf.schema.element ? [index + 0.5] : index + 0.5;
  };
  const blocks = new Set(branches.filter((block) => numbers.some((leaf) => isWithin(leaf, block))));
  const complaints = await resource.validate(build(top, { blocks, valueOf }));
  return complaints
    .filter((complaint) => /whole number|not an integer/.test(complaint))
    .flatMap((complaint) => numbers[Number(/(\d+)\.5/.exec(complaint)?.[1])] ?? []);
}
