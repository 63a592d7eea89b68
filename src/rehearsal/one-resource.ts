// Rehearses one resource: as stored, as migrated and, if it then fails or is replaced, as repaired.

import { defined } from "../base/objects";
import type { Cause, Edit } from "../judge/issue";
import { curedInputs } from "../program/cured-inputs";
import { withoutIndexes } from "../pulumi/property-paths";
import { holds, isUnknown } from "../pulumi/special-values";
import type { Catalog } from "../schema/catalog";
import { holdersOf, mendedOutputs, mendsOf } from "../schema/mends";
import { type PluginAnswer, worst } from "./asking/answer";
import type { Asker } from "./asking/asker";
import type { Setup } from "./asking/pool";
import { repairEdit } from "./judgement";
import { misfitsOf } from "./repair/misfits";
import { type Proposal, repairOf } from "./repair/proposal";
import { type Proof, prove } from "./repair/prove";
import { zerosOf } from "./repair/zeros";
import { shifted, type Splice, spliced } from "./state/json-text";
import { type Entry, isRegistered, type Resource } from "./state/resources";
import { passes, type RehearsedResource } from "./types";

/** Whether a repair or a pin may be tried. */
export type EditFilter = (edit: Edit) => boolean;

/** What the resources of one stored provider share. */
export interface FamilyContext {
  asker: Asker;
  catalog: Catalog;
  setup: Setup;
  /** What the change of provider alone does to each of its resources. */
  providerChange: PluginAnswer;
  /** The run edits the state, so it cannot count on what only `destale exec` would hide from the plugin. */
  writes: boolean;
  read: (text: Buffer) => Resource;
  allows: EditFilter;
  /** By URN, the hazards whose cures are to be tried. */
  hazards: ReadonlyMap<string, Cause[]>;
}

const SEALED: PluginAnswer = {
  outcome: "unknown",
  message: "it holds an encrypted value: set PULUMI_CONFIG_PASSPHRASE, or give access to the stack's key",
};
const UNSTEADY: PluginAnswer = {
  outcome: "unknown",
  message: "the plugin gave another answer when it was asked again",
};

/** `splices` are its repairs, as edits to the migrated state. */
export interface EntryResult {
  entry: Entry;
  report: RehearsedResource;
  splices: Splice[];
}

export async function rehearseResource(context: FamilyContext, entry: Entry): Promise<EntryResult> {
  const resource = asRegistered(context, entry.stored);
  let before = await ask(context, resource);
  const stripped = entry.migrated.equals(entry.stored) ? resource : asRegistered(context, entry.migrated);
  let after = stripped === resource ? before : await ask(context, stripped);
  const hasSchema = context.catalog.covers(context.setup.name);
  if (!hasSchema && after.outcome !== "unknown") after = (await askAsUnderExec(context, stripped)) ?? after;

  const mayBeCured = (after.outcome === "error" || after.outcome === "replace") && !after.cause;
  let proof =
    mayBeCured && isRegistered(resource) ? await repair(context, entry, stripped, after) : undefined;
  if (proof === "unsteady") [after, proof] = [UNSTEADY, undefined];
  else if (mayBeCured && hasSchema && !proof) {
    const underExec = await askAsUnderExec(context, stripped);
    if (underExec && passes(underExec.outcome)) after = { ...after, cause: "dropped-default" };
  }

  [before, after] = [withProtection(before, resource), withProtection(after, resource)];
  const shown = { ...((after.message ?? after.said) ? after : before), paths: (proof ?? after).paths };
  const splices = proof?.splices ?? [];
  const report = defined<RehearsedResource>({
    urn: entry.urn,
    type: entry.type,
    stored: before.outcome,
    migrated: after.outcome,
    ...(await context.asker.masked(context.setup, resource, shown)),
    cause: after.cause,
    successor: resource.type === entry.type ? undefined : resource.type,
    repairs: proof?.repairs,
    repaired: proof?.outcome,
    cured: (await askCured(context, entry, splices))?.outcome,
  });
  return { entry, report, splices: shifted(splices, entry.offset) };
}

async function askCured(
  context: FamilyContext,
  entry: Entry,
  repairs: Splice[],
): Promise<PluginAnswer | undefined> {
  const hazards = context.hazards.get(entry.urn);
  if (!hazards) return undefined;
  const resource = asRegistered(context, Buffer.concat(spliced(entry.migrated, repairs)));
  const nextInputs = curedInputs(resource.inputs, hazards);
  return nextInputs === resource.inputs ? undefined : ask(context, { ...resource, nextInputs });
}

/** Where a type is gone, a program that uses its successor keeps the resource, since that lists it as an alias. */
function asRegistered({ read, catalog }: FamilyContext, text: Buffer): Resource {
  const resource = read(text);
  const { successor } = catalog.targetOf(resource.type);
  if (!successor || !isRegistered(resource)) return resource;
  return {
    ...resource,
    type: successor,
    urn: resource.urn.replace(`${resource.type}::`, () => `${successor}::`),
  };
}

async function ask(
  { asker, catalog, setup, providerChange }: FamilyContext,
  resource: Resource,
): Promise<PluginAnswer> {
  if (holds([resource.inputs, resource.outputs, setup.settings], isUnknown)) return SEALED;
  // The official plugin mends these outputs again, to no effect. A build of it without its state hooks would not.
  const type = catalog.targetOf(resource.type).pulumi;
  const outputs = type ? mendedOutputs(resource.outputs, type, setup.version) : resource.outputs;
  const answer = await asker.about(setup, { ...resource, outputs });
  const computedByHooks = (type ? mendsOf(type, setup.version) : [])
    .filter(({ does, value, from }) => does === "fill" && value === undefined && !from)
    .filter(({ path, belowSchemaVersion }) => !belowSchemaVersion && isMissing(outputs, path))
    .map(({ path }) => path);
  const isFalseAlarm =
    answer.outcome === "replace" &&
    answer.paths?.every((path) => computedByHooks.includes(withoutIndexes(path)));
  const own: PluginAnswer = isFalseAlarm ? { outcome: "update", paths: answer.paths } : answer;
  return resource.mark === undefined ? worst(own, providerChange) : own;
}

/** Without the stored defaults that the plugin's Check no longer supplies, if there are any. */
async function askAsUnderExec(context: FamilyContext, resource: Resource): Promise<PluginAnswer | undefined> {
  const { asker, setup, writes } = context;
  const inputs = writes ? undefined : await asker.sandbox.run("withoutDropped", { setup, resource });
  return inputs && ask(context, { ...resource, inputs });
}

/** Whether any object on the way lacks the path's last name. */
function isMissing(value: unknown, path: string): boolean {
  const keys = path.split(".");
  const last = keys.pop() ?? "";
  return holdersOf(value, keys).some((holder) => holder[last] == null);
}

/** The engine refuses to replace a protected resource. */
function withProtection(answer: PluginAnswer, { isProtected, mark }: Resource): PluginAnswer {
  const isReplaced =
    answer.outcome === "replace" || (mark === "pendingReplacement" && answer.outcome === "same");
  if (!isProtected || !isReplaced) return answer;
  const message = "it would be replaced, which Pulumi refuses since it is protected";
  const cause = answer.cause === "dropped-default" ? answer.cause : "protected";
  return { outcome: "error", cause, paths: answer.paths, message };
}

async function repair(
  context: FamilyContext,
  entry: Entry,
  resource: Resource,
  failure: PluginAnswer,
): Promise<Proof | "unsteady" | undefined> {
  const { asker, catalog, setup, allows } = context;
  const attributes = await asker.attributesOf(setup, resource.type);
  const earlier = catalog.schemaFor(entry.type)?.earlierTypes?.(entry.type) ?? [];
  const isAllowed = (proposal: Proposal): boolean => allows(repairEdit(entry, repairOf(proposal)));
  const proposals = {
    misfits: misfitsOf(resource, attributes).filter(isAllowed),
    zeros: (paths: readonly string[]) => zerosOf(resource, attributes, paths, earlier).filter(isAllowed),
  };
  return prove(entry.migrated, failure, proposals, (text) => ask(context, asRegistered(context, text)));
}
