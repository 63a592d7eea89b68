// Joins a probe with a schema that already describes an earlier version: last release's file, or a bundled one.

import { defined, mapMembers, own, withMembers } from "../base/objects";
import type { Declared, DeclaredType } from "../schema/package/declarations";
import { formerShapes, renamedInputs } from "../schema/release-changes";
import { addFacts } from "../schema/package/release";
import { propertyAt } from "../schema/target";
import type { Attributes, Properties, PulumiType, ResourceSchema, Schema } from "../schema/types";
import { majorOf } from "../schema/version";
import { namesSandbox } from "./mark";
import { attributeAt, everyAttribute, type Survey } from "./survey";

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
function surveyed(attributes: Attributes): Attributes {
  return mapMembers(attributes, (attribute) => ({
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
    // A later release may have raised it, and too low a number would be reported as a certain hazard.
    if (version === knownVersion && old.schemaVersion !== undefined) type.schemaVersion ??= old.schemaVersion;
    inheritChanges(type, old);
    if (old.removedIn !== undefined && isSameMajor) type.removedIn = old.removedIn;
    // A plugin does not drop a state hook within a major version, since states that need it live on.
    if (isSameMajor) addFacts(type, { mends: [...(old.mends ?? []), ...(type.mends ?? [])] });
  }
  if (!schema.pulumi || !known.pulumi) return;
  const { removedTypes, guides } = known.pulumi;
  schema.pulumi = { ...defined({ removedTypes, guides }), ...schema.pulumi };
}

/** What the known version says has changed, as far as it still holds, and what has changed since. */
function inheritChanges(type: PulumiType, old: PulumiType): void {
  const has = (path: string): boolean => propertyAt(type, "inputs", path.split(".")) !== undefined;
  const [before, after] = [declaredTypeOf(old), declaredTypeOf(type)];
  const kept = withMembers(
    old.renamedInputs ?? {},
    (path, successor) => !has(path) && has(path.replace(/[^.]+$/, () => successor)),
  );
  const reshaped = formerShapes(before, after).map(([path]) => path);
  addFacts(type, {
    filledInputs: [...(type.filledInputs ?? []), ...(old.filledInputs ?? [])],
    renamedInputs: { ...Object.fromEntries(renamedInputs(before, after)), ...kept, ...type.renamedInputs },
    inputChanges: { ...old.inputChanges, ...type.inputChanges },
    reshaped: [...(old.reshaped ?? []), ...reshaped, ...(type.reshaped ?? [])],
  });
}

function inheritNotes(attributes: Attributes, known: Attributes, isSameMajor: boolean): void {
  for (const [path, attribute] of everyAttribute(attributes)) {
    const old = attributeAt(known, path);
    if (!old) continue;
    // Check cannot see into a Plugin Framework resource. A removal that has evidence holds for its major version.
    const cannotTell = attribute.default === "unknown" && !attribute.bridgeDefault;
    if (isSameMajor && cannotTell && old.default === "none" && old.evidence) attribute.default = "none";
    if (isSameMajor && old.forceNew !== undefined) attribute.forceNew ??= old.forceNew;
    if (JSON.stringify(attribute.default) === JSON.stringify(old.default)) {
      if (old.evidence) attribute.evidence ??= old.evidence;
      if (old.advice) attribute.advice ??= old.advice;
    }
  }
}

function declaredTypeOf({ inputs, outputs, objects = {} }: PulumiType): DeclaredType {
  const declared = (properties: Properties): Declared => mapMembers(properties, (type) => ({ type }));
  return { inputs: declared(inputs), outputs: declared(outputs), objects: mapMembers(objects, declared) };
}
