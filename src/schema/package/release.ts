// The `pulumi` part of a schema, from what a plugin or an SDK publishes.

import { mapMembers, own, withMembers } from "../../base/objects";
import { isProviderType } from "../../pulumi/urn";
import { enumsOf, formerShapes, renamedInputs, requiredInputs } from "../release-changes";
import type { Properties, PulumiPackage, PulumiType, Schema } from "../types";
import { type Declarations, type Declared, isBridged, typesOf } from "./declarations";
import { selfContained } from "./objects";

/** Programs may declare types of their own in this package, for custom resources. */
const OPEN_PACKAGE = "kubernetes";

/**
 * The `resources` of a package that nobody could ask about defaults. One that is not bridged stores no Terraform
 * defaults, so each of its types is described in full by having none. Those of a bridged one stay unknown.
 */
export function resourcesWithoutMapping(release: Declarations): Schema["resources"] {
  const described = isBridged(release)
    ? {}
    : withMembers(typesOf(release), (token) => !isProviderType(token));
  return mapMembers(described, () => ({ attributes: {} }));
}

/** `earlier` is oldest first. `resources` are the same schema's, and know how long a list may be. */
export function pulumiPackage(
  release: Declarations,
  earlier: readonly Declarations[],
  resources: Schema["resources"],
): PulumiPackage {
  const [present, past] = [typesOf(release), earlier.map(typesOf)];
  const versionsOf = (token: string) => past.flatMap((types) => own(types, token) ?? []);
  const objects = mapMembers(release.types, propertiesOf);
  const aliases = aliasesOf(release);
  const removed = Object.keys(aliases).filter((from) => !own(present, from));
  // A bridged provider's stored inputs may lack a required one after an import, and its enums are only the SDK's.
  const isNative = !isBridged(release);

  const types = mapMembers(present, (next, token) => {
    const published = { inputs: propertiesOf(next.inputs), outputs: propertiesOf(next.outputs) };
    // A program that changes a removed type to this one has that type's inputs.
    const olds = [...removed.filter((from) => aliases[from] === token), token].flatMap(versionsOf);
    const hasNoPast = isNative && earlier.length === 0;
    const required = hasNoPast
      ? requiredInputs(undefined, next)
      : olds.flatMap((old) => requiredInputs(old, next));
    const filled = [...versionsOf(token), next].flatMap(({ inputs }) =>
      Object.keys(inputs).filter((name) => inputs[name]?.filled),
    );
    return addFacts(selfContained(published, objects, own(resources, token)?.attributes), {
      renamedInputs: Object.fromEntries(olds.flatMap((old) => renamedInputs(old, next))),
      requiredInputs: required,
      reshaped: olds.flatMap((old) => formerShapes(old, next).map(([path]) => path)),
      allowedValues: Object.fromEntries(isNative ? enumsOf(next) : []),
      filledInputs: filled,
    });
  });
  return { exhaustive: release.name !== OPEN_PACKAGE, types, aliases };
}

function propertiesOf(declared: Declared): Properties {
  return mapMembers(declared, ({ type }) => type);
}

/** Where twins have the same alias, the one that is not deprecated comes last, and wins. */
function aliasesOf({ resources }: Declarations): Record<string, string> {
  const entries = Object.entries(resources)
    .sort(([, a], [, b]) => Number(Boolean(b.deprecated)) - Number(Boolean(a.deprecated)))
    .flatMap(([to, { aliases }]) => aliases.filter((from) => from !== to).map((from) => [from, to] as const));
  return Object.fromEntries(entries);
}

/** Sets those of the lists and records that are not empty. A list loses its repeats. */
export function addFacts(type: PulumiType, facts: Partial<PulumiType>): PulumiType {
  const given = withMembers<unknown>(facts, (_, each) => Object.keys(each ?? {}).length > 0);
  const distinct = mapMembers(given, (each) => (Array.isArray(each) ? [...new Set(each)] : each));
  return Object.assign(type, distinct);
}
