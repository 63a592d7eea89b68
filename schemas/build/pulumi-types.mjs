// The `pulumi` part of a bundled schema: the provider's SDKs, and what its binary or its source adds to them.

import { addAllowedValues } from "../../dist/probe/allowed.js";
import { attributeAt, everyAttribute } from "../../dist/probe/survey.js";
import { pulumiPath } from "../../dist/schema/names.js";
import { formerShapes } from "../../dist/schema/release-changes.js";
import { typesOf } from "../../dist/schema/package/declarations.js";
import { pulumiPackage } from "../../dist/schema/package/release.js";
import { conversionsOf, inquiryOf } from "./probing.mjs";
import { declaredAt } from "./sources.mjs";

/** `sdks` has the `target`'s own, the `earlier` ones oldest first, and the `next` major version's if there is one. */
export async function pulumiPart(provider, target, resources, sdks) {
  const [present, ...past] = [sdks.target, ...sdks.earlier].map(typesOf);
  const part = pulumiPackage(sdks.target, sdks.earlier, resources);
  const facts = await factsOf(provider, target);
  const samples = {};
  const paired = Object.entries(part.types).filter(([token]) => facts[resources[token]?.terraformName]);
  for (const [token, type] of paired) {
    const { terraformName, attributes } = resources[token];
    const { schemaVersion, builtOn, allowedValues = {}, fills = {} } = facts[terraformName];
    Object.assign(type, { schemaVersion, builtOn });
    addAllowedValues(type, attributes, allowedValues);
    addFills(type, attributes, fills);
    const former = past.flatMap((old) => (old[token] ? formerShapes(old[token], present[token]) : []));
    // For a Framework resource the bridge refuses another shape before any upgrader sees it.
    if (builtOn === "sdk" && schemaVersion > 0 && former.length > 0)
      samples[terraformName] = samplesOf(new Map(former), attributes);
  }
  const conversions = target.binary ? await conversionsOf(provider, target.binary, samples) : {};
  for (const [token, type] of paired) {
    const { terraformName, attributes } = resources[token];
    for (const [path, belowSchemaVersion] of Object.entries(conversions[terraformName] ?? {}))
      (type.mends ??= []).push({ does: "convert", path: pulumiPath(path, attributes), belowSchemaVersion });
  }
  for (const token of sdks.next ? Object.keys(sdks.target.resources) : []) {
    if (!(token in sdks.next.resources)) part.types[token].removedIn = parseInt(sdks.next.version);
  }
  return { ...part, probedVersion: target.probed };
}

/** Check passes over the default of a deprecated attribute, but a Framework resource goes on planning with it. */
export async function spareDeprecated(provider, target, resources) {
  for (const [name, { builtOn }] of Object.entries(await factsOf(provider, target))) {
    const attributes = builtOn === "framework" ? (resources[name]?.attributes ?? {}) : {};
    for (const [, attribute] of everyAttribute(attributes))
      if (typeof attribute.default === "object") delete attribute.deprecated;
  }
}

/** By Terraform name. A later source knows better than the binary, except of values that its reader can miss. */
async function factsOf(provider, { binary, later, ref }) {
  const facts = binary ? await inquiryOf(provider, binary) : {};
  const { hasValues } = provider.source ?? {};
  if (!later && !hasValues) return facts;
  const declared = await declaredAt(provider, later ?? binary, ref);
  for (const each of hasValues ? Object.values(facts) : []) each.allowedValues = {};
  for (const [name, { attributes, schemaVersion, builtOn }] of Object.entries(declared)) {
    const known = (facts[name] ??= { builtOn });
    // Azure's typed resources declare their version elsewhere, and the reader takes that for 0.
    known.schemaVersion = Math.max(known.schemaVersion ?? 0, schemaVersion ?? 0);
    if (builtOn === "framework") known.builtOn = builtOn;
    const lists = [...everyAttribute(attributes)].filter(([, { allowed }]) => allowed && hasValues);
    for (const [path, { allowed }] of lists) (known.allowedValues ??= {})[path.join(".")] = allowed;
  }
  return facts;
}

/** Only a missing output that would otherwise replace the resource is worth knowing about. */
function addFills(type, attributes, fills) {
  for (const [terraformPath, { value, below }] of Object.entries(fills)) {
    const attribute = attributeAt(attributes, terraformPath.split("."));
    if (!attribute?.forceNew || attribute.default?.value !== value) continue;
    const path = pulumiPath(terraformPath, attributes);
    (type.mends ??= []).push({ does: "fill", path, value, belowSchemaVersion: below });
  }
}

/** A value in each former shape, by Terraform's path. */
function samplesOf(former, attributes) {
  const sampleOf = (type) =>
    ({ string: "text", number: 1, boolean: true })[type] ?? (type.list ? [sampleOf(type.list)] : {});
  const entries = [...everyAttribute(attributes)].flatMap(([steps]) => {
    const type = former.get(pulumiPath(steps.join("."), attributes));
    return type ? [[steps.join("."), sampleOf(type)]] : [];
  });
  return Object.fromEntries(entries);
}
