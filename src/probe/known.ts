// Joins a probe with a schema that already describes an earlier version: last release's file, or a bundled one.

import { mapMembers, own } from "../base/objects";
import type { Attributes, PulumiType, ResourceSchema, Schema } from "../schema/types";
import { majorOf } from "../schema/version";
import { namesSandbox } from "./mark";
import { propertiesIn } from "./pulumi/objects";
import { renamedInputs } from "./pulumi/renames";
import { addFilledInputs } from "./pulumi/types";
import type { Release, Survey, Surveyed, SurveyedAttributes } from "./survey";

/** The schema as the survey of an earlier version, under the target's Terraform names. */
export function asSurvey(known: Schema, target: Survey): Survey {
  const find = finder(known);
  const entries = Object.entries(target.resources).flatMap(([name, { token = "" }]) => {
    const resource = find(token, name);
    return resource ? [[name, { attributes: surveyed(resource.attributes) }] as const] : [];
  });
  return { resources: Object.fromEntries(entries), complete: false, warnings: [] };
}

/** A type may have changed its token, or its Terraform name. A schema by hand has only the token. */
function finder({
  resources,
}: Schema): (token: string, terraformName?: string) => ResourceSchema | undefined {
  const byName = new Map(Object.values(resources).map((each) => [each.terraformName ?? "", each]));
  return (token, terraformName) =>
    own(resources, token) ?? (terraformName ? byName.get(terraformName) : undefined);
}

/** Older schema files can hold the probe's own temporary folder as a default. That is dropped here. */
function surveyed(attributes: Attributes): SurveyedAttributes {
  return mapMembers(attributes, (attribute): Surveyed => ({
    ...attribute,
    default: namesSandbox(attribute.default ?? "") ? "unknown" : attribute.default,
    formerDefaults: attribute.formerDefaults?.filter((value) => !namesSandbox(value)),
    attributes: attribute.attributes && surveyed(attribute.attributes),
  }));
}

/** Adds to a newly probed schema what no probe can learn, and the known one has. */
export function inherit(schema: Schema, known: Schema): void {
  const find = finder(known);
  const [version, knownVersion] = [schema.version, known.version?.replace(/^v/, "")];
  const isSameMajor = version !== undefined && majorOf(version) === majorOf(knownVersion ?? "");
  for (const [token, { terraformName, attributes }] of Object.entries(schema.resources)) {
    inheritNotes(attributes, find(token, terraformName)?.attributes ?? {}, isSameMajor);
  }
  for (const [token, type] of Object.entries(schema.pulumi?.types ?? {})) {
    const old = own(known.pulumi?.types ?? {}, token);
    if (!old) continue;
    addFilledInputs(type, old);
    // A later release may have raised it, and too low a number would be reported as a certain hazard.
    if (version === knownVersion && old.schemaVersion !== undefined) type.schemaVersion ??= old.schemaVersion;
    const kept = Object.entries(old.renamedInputs ?? {}).filter(([path, name]) =>
      isStillRenamed(type, path, name),
    );
    const found = renamedInputs(token, alone(token, old), alone(token, type));
    const renames = { ...found, ...Object.fromEntries(kept), ...type.renamedInputs };
    if (Object.keys(renames).length > 0) type.renamedInputs = renames;
  }
}

function inheritNotes(attributes: Attributes, known: Attributes, isSameMajor: boolean): void {
  for (const [name, attribute] of Object.entries(attributes)) {
    const old = own(known, name);
    if (!old) continue;
    // Check cannot see into a Plugin Framework resource. A removal that has evidence holds for its major version.
    const cannotTell = attribute.default === "unknown" && !attribute.bridgeDefault;
    if (isSameMajor && cannotTell && old.default === "none" && old.evidence) attribute.default = "none";
    if (isSameMajor && old.forceNew !== undefined) attribute.forceNew ??= old.forceNew;
    if (JSON.stringify(attribute.default) === JSON.stringify(old.default)) {
      if (old.evidence) attribute.evidence ??= old.evidence;
      if (old.advice) attribute.advice ??= old.advice;
    }
    if (attribute.attributes && old.attributes)
      inheritNotes(attribute.attributes, old.attributes, isSameMajor);
  }
}

function isStillRenamed({ inputs, objects }: PulumiType, path: string, successor: string): boolean {
  const steps = path.split(".");
  const holder = steps
    .slice(0, -1)
    .reduce((outer, step) => propertiesIn(own(outer, step), objects) ?? {}, inputs);
  return !own(holder, steps.at(-1) ?? "") && own(holder, successor) !== undefined;
}

function alone(token: string, type: PulumiType): Release {
  return { types: { [token]: type }, objects: type.objects ?? {}, notices: {}, aliases: [] };
}
