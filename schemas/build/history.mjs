// Adds to a probed schema what was seen elsewhere: in the provider's source, or in releases between those
// that were probed in full. The binary has the last word wherever its probe gave an answer.

import { isOutputOnly } from "../../dist/schema/resolve.js";
import { isSameDefault } from "../../dist/schema/diff.js";

const own = (record, key) => (record && Object.hasOwn(record, key) ? record[key] : undefined);
const lacks = (values, value) => !values.some((each) => isSameDefault(each, value));

/** Adds one release's attributes to `past`, where `sightings` pairs each default with its last release. */
export function remember(past, attributes, release) {
  for (const [name, attribute] of Object.entries(attributes)) {
    if (!attribute.type || isOutputOnly(attribute)) continue;
    const { sightings = [], attributes: inner } = own(past, name) ?? {};
    const values =
      attribute.defaults ?? (typeof attribute.default === "object" ? [attribute.default.value] : []);
    past[name] = {
      type: attribute.type,
      maxItems: attribute.maxItems,
      sightings: [
        ...sightings.filter(([value]) => lacks(values, value)),
        ...values.map((value) => [value, release]),
      ],
      attributes: attribute.attributes ? remember(inner ?? {}, attribute.attributes, release) : inner,
    };
  }
  return past;
}

/**
 * `source`, if there is one, is `{ attributes, release }`: what the target's own source declares here.
 * `path` starts with the resource's name. Returns a claim for each attribute that gained former defaults.
 */
export function absorb(attributes, past, source, path) {
  for (const [name, declared] of Object.entries(source?.attributes ?? {})) {
    if (declared.type && !isOutputOnly(declared) && !own(attributes, name))
      attributes[name] = fromSource(declared);
  }
  for (const [name, old] of Object.entries(past ?? {})) {
    if (!own(attributes, name) && !own(source?.attributes, name) && hasSightings(old))
      attributes[name] = removed(old);
  }
  return Object.entries(attributes).flatMap(([name, attribute]) => {
    const [old, declared] = [own(past, name), own(source?.attributes, name)];
    if (attribute.removed && old?.attributes) attribute.attributes ??= {};
    if (attribute.attributes) {
      const inner = declared && { ...source, attributes: declared.attributes };
      return absorb(attribute.attributes, old?.attributes, inner, [...path, name]);
    }
    if (attribute.bridgeDefault) return [];
    // A computed attribute cannot have a default, so one that is declared belongs to another branch.
    if (
      attribute.default === "unknown" &&
      !attribute.computed &&
      declared?.defaults.length === 1 &&
      !declared.isOpaque
    ) {
      const [value] = declared.defaults;
      attribute.default = { value };
      attribute.formerDefaults = attribute.formerDefaults.filter((each) => !isSameDefault(each, value));
    }
    if (!old) return [];
    const before = structuredClone(attribute);
    addFormerDefaults(attribute, old, declared, source?.release);
    const added = attribute.formerDefaults.slice(before.formerDefaults.length);
    return added.length > 0 ? [{ path: [...path, name], attribute, before, added }] : [];
  });
}

function addFormerDefaults(attribute, { sightings }, declared, release) {
  const present = [
    ...(declared?.defaults ?? []),
    ...(attribute.default?.value === undefined ? [] : [attribute.default.value]),
  ];
  const former = sightings.filter(([value]) => lacks(present, value));
  const added = former.filter(([value]) => lacks(attribute.formerDefaults, value));
  attribute.formerDefaults.push(...added.map(([value]) => value));
  if (former.length === 0 || attribute.removed) return;

  // An omitted default is one that the probe looked for and did not see.
  const declaresNone = declared && !declared.isOpaque && declared.defaults.length === 0;
  if (attribute.default === undefined || (attribute.default === "unknown" && declaresNone)) {
    attribute.default = "none";
    const had = former.map(([value, last]) => `${JSON.stringify(value)} at ${last}`).join(" and ");
    if (declaresNone) attribute.evidence ??= `The source declares ${had}, and no default at ${release}`;
  }
}

/** Puts each claim to the target's binary, and withdraws those that it treats as the present default. */
export async function keepConfirmed(claims, examine) {
  const testable = claims.filter(
    ({ before }) => !before.removed && !before.required && before.default !== "unknown",
  );
  const suspects = testable.map(({ path: [resource, ...path], added }) => ({
    resource,
    path,
    formerDefaults: added,
  }));
  const byPath = new Map(testable.map((claim) => [claim.path.join("."), claim]));
  for (const { resource, path, outcome, replaces } of await examine(suspects)) {
    const { attribute, before } = byPath.get([resource, ...path].join("."));
    const hasOtherGrounds = attribute.evidence || attribute.default !== "none";
    if (outcome === "same" || (outcome === "doubtful" && !hasOtherGrounds)) {
      Object.assign(attribute, { default: undefined, evidence: undefined }, before);
    }
    if (replaces) attribute.forceNew = true;
  }
}

const TRAITS = ["type", "maxItems", "required", "computed", "forceNew", "deprecated"];

/**
 * Carries probed attributes from the binary's release to a later one. `then` and `now` are what the source declares
 * at the two. Where they agree, the binary's answer stands. `absorb` goes on to add what is new.
 */
export function advance(attributes, then = {}, now = {}, release) {
  for (const [name, attribute] of Object.entries(attributes)) {
    const [before, after] = [own(then, name), own(now, name)];
    if (attribute.removed && after?.type && !before) delete attributes[name];
    if (!before?.type || attribute.removed || (after && !after.type)) continue;
    if (!after) {
      attributes[name] = retired(attribute);
      continue;
    }
    for (const trait of TRAITS) if (before[trait] !== after[trait]) attribute[trait] = after[trait];
    if (before.computed !== after.computed || before.optional !== after.optional)
      attribute.optional = after.computed && after.optional;
    if (attribute.attributes && after.attributes)
      advance(attribute.attributes, before.attributes, after.attributes, release);
    else if (before.attributes && !after.attributes) delete attribute.attributes;
    else if (`${before.defaults} ${before.isOpaque}` !== `${after.defaults} ${after.isOpaque}`)
      advanceDefault(attribute, after, release);
  }
}

function advanceDefault(attribute, { defaults, isOpaque, computed }, release) {
  if (attribute.bridgeDefault) return;
  const former = defaultsSoFar(attribute).filter((value) => lacks(defaults, value));
  Object.assign(attribute, {
    formerDefaults: former,
    default: "unknown",
    evidence: undefined,
    advice: undefined,
  });
  // More than one default, or one beside `computed`, means a branch for the next major version.
  if (isOpaque || defaults.length > 1) return;
  if (defaults.length === 1 && !computed) attribute.default = { value: defaults[0] };
  if (defaults.length > 0 || former.length === 0) return;
  attribute.default = "none";
  attribute.evidence = `The source declares no default at ${release}, and did at the release that was probed`;
}

function defaultsSoFar({ formerDefaults, default: now }) {
  return typeof now === "object" && lacks(formerDefaults, now.value)
    ? [...formerDefaults, now.value]
    : formerDefaults;
}

function retired(attribute) {
  const { attributes, bridgeDefault, name } = attribute;
  const inner = attributes && Object.entries(attributes).map(([key, each]) => [key, retired(each)]);
  return {
    ...removed(attribute),
    ...{ name, bridgeDefault, formerDefaults: defaultsSoFar(attribute) },
    attributes: inner && Object.fromEntries(inner),
  };
}

function fromSource({ attributes, optional, ...rest }) {
  const attribute = { ...rest, optional: rest.computed && optional, formerDefaults: [] };
  delete attribute.defaults;
  delete attribute.isOpaque;
  delete attribute.allowed;
  // `absorb` goes on to fill in its attributes, or its default.
  if (attributes) attribute.attributes = {};
  else if (!rest.required) attribute.default = "unknown";
  return attribute;
}

function hasSightings({ sightings, attributes = {} }) {
  return sightings.length > 0 || Object.values(attributes).some(hasSightings);
}

function removed({ type, maxItems }) {
  return { type, maxItems, removed: true, formerDefaults: [] };
}
