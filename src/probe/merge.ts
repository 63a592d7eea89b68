// Turns the surveys of a provider's versions into a schema of the last one. A survey cannot tell "no
// default" from one that it failed to see, so the schema says so only where an earlier version showed one.

import { isDeepStrictEqual } from "node:util";
import { mapMembers, own } from "../base/objects";
import { isSameDefault } from "../schema/diff";
import { pulumiName } from "../schema/names";
import { isOutputOnly } from "../schema/resolve";
import type { Attributes, AttributeSchema, JsonValue } from "../schema/types";
import { attributeAt, everyAttribute } from "./survey";
import type { ExaminedSuspect, Survey, SurveyedResource, Suspect } from "./survey";

export type SurveyedResources = Record<string, SurveyedResource>;

/** By Terraform name. `earlier` is oldest first. */
export function merge(earlier: readonly Survey[], target: Survey): SurveyedResources {
  return mapMembers(target.resources, (resource, name) => {
    const past = blocksOf(earlier.map(({ resources }) => own(resources, name)));
    return { ...resource, attributes: mergeBlock(past, resource.attributes, target.complete) };
  });
}

function mergeBlock(past: Attributes[], now: Attributes, complete: boolean): Attributes {
  const merged: Record<string, AttributeSchema> = {};
  const names = new Map<string, string>();
  const versionsOf = (name: string): AttributeSchema[] => past.flatMap((block) => own(block, name) ?? []);
  for (const [name, attribute] of Object.entries(now)) {
    merged[name] = mergeAttribute(versionsOf(name), attribute, complete);
    names.set(name, pulumiName(name, attribute, now));
  }
  for (const block of past.toReversed()) {
    for (const [name, attribute] of Object.entries(block)) {
      if (names.has(name) || isOutputOnly(attribute)) continue;
      const key = pulumiName(name, attribute, block);
      // Another attribute may have taken over its Pulumi name.
      if ([...names.values()].includes(key)) continue;
      merged[name] = removedAttribute(versionsOf(name), attribute);
      names.set(name, key);
    }
  }
  return withNames(merged, names);
}

function removedAttribute(
  past: AttributeSchema[],
  { type, bridgeDefault, attributes }: AttributeSchema,
): AttributeSchema {
  return {
    type,
    removed: true,
    formerDefaults: defaultsOf(past),
    ...(bridgeDefault && { bridgeDefault }),
    ...(attributes && { attributes: mergeBlock(blocksOf(past), {}, false) }),
  };
}

function mergeAttribute(past: AttributeSchema[], now: AttributeSchema, complete: boolean): AttributeSchema {
  const { default: seen, attributes, ...merged } = now;
  const formerDefaults = defaultsOf(past).filter(
    (value) => typeof seen !== "object" || !isSameDefault(value, seen.value),
  );
  const result: AttributeSchema = { ...merged, formerDefaults };
  // Nothing inside a read-only block is ever an input.
  if (attributes && isOutputOnly(now)) return result;
  if (attributes) return { ...result, attributes: mergeBlock(blocksOf(past), attributes, complete) };
  // A required or read-only attribute cannot have a default.
  const found = seen ?? (now.required || isOutputOnly(now) ? "none" : "unknown");
  if (found !== "none" || formerDefaults.length > 0) result.default = found;
  // Where an omitted default would mean "none", the doubt has to be spelt out.
  else if (complete && !isOutputOnly(now)) result.default = "unknown";
  return result;
}

function blocksOf(versions: (Pick<AttributeSchema, "attributes"> | undefined)[]): Attributes[] {
  return versions.map((version) => version?.attributes).filter((block) => block !== undefined);
}

function defaultsOf(versions: AttributeSchema[]): JsonValue[] {
  // A version that comes from a schema file brings the defaults of the versions before it.
  const values = versions.flatMap(({ default: seen, formerDefaults = [] }) =>
    typeof seen === "object" ? [...formerDefaults, seen.value] : formerDefaults,
  );
  return values.filter(
    (value, index) => values.findIndex((each) => isDeepStrictEqual(each, value)) === index,
  );
}

/** Sets `name` wherever the naming rules, among these siblings, would give another. */
export function withNames(attributes: Attributes, names: ReadonlyMap<string, string>): Attributes {
  // Naming one attribute can free or take the plural of another.
  for (let settled = false; !settled;) {
    settled = true;
    for (const [terraformName, attribute] of Object.entries(attributes)) {
      const name = names.get(terraformName);
      if (!name || pulumiName(terraformName, attribute, attributes) === name) continue;
      attribute.name = name;
      settled = false;
    }
  }
  return attributes;
}

/** The optional attributes whose default seems to have gone or changed. */
export function suspectsIn(resources: SurveyedResources): Suspect[] {
  return Object.entries(resources).flatMap(([resource, { attributes }]) =>
    [...everyAttribute(attributes)].flatMap(([path, attribute]) => {
      const { formerDefaults = [], default: seen, required } = attribute;
      const isClaim = seen === "none" || typeof seen === "object";
      if (!isClaim || formerDefaults.length === 0 || required || isOutputOnly(attribute)) return [];
      return [{ resource, path, formerDefaults: [...formerDefaults] }];
    }),
  );
}

export function settle(resources: SurveyedResources, examined: readonly ExaminedSuspect[]): void {
  for (const { resource, path, outcome, replaces, spared } of examined) {
    const attribute = attributeAt(own(resources, resource)?.attributes ?? {}, path);
    if (!attribute) continue;
    if (outcome === "doubtful") attribute.default = "unknown";
    if (outcome === "same") attribute.formerDefaults = [];
    if (replaces !== undefined) attribute.forceNew ||= replaces;
    // Left as it is, the schema would promise a replacement that does not happen.
    if (spared) delete attribute.forceNew;
  }
}
