// Makes the bundled schemas: node schemas/build/main.mjs [--full] [PROVIDER…]
// It starts from the committed bundles, and asks only about what they do not list among their sources.
// docs/probing.md says what it needs.

import { existsSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { byVersion } from "../../dist/plugins/binaries.js";
import { suspectsIn } from "../../dist/probe/merge.js";
import { attributeAt } from "../../dist/probe/survey.js";
import { bundledSchema } from "../../dist/schema/bundled.js";
import { Catalog } from "../../dist/schema/catalog.js";
import { validateSchema } from "../../dist/schema/validate.js";
import { majorOf } from "../../dist/schema/version.js";
import { correct, correctInputs, correctionsOf, doubtUnreviewed, fixedTokens } from "./corrections.mjs";
import { absorb, keepConfirmed } from "./history.mjs";
import { overlay } from "./overlay.mjs";
import { pack } from "./pack.mjs";
import { betweenHistory, examined, outlineOf, probed } from "./probing.mjs";
import { pulumiPart } from "./pulumi-types.mjs";
import { PROVIDERS } from "./releases.mjs";
import { sdkOf } from "./sdk.mjs";
import { sourceHistory } from "./sources.mjs";
import { matchTokens } from "./tokens.mjs";

const { values: flags, positionals } = parseArgs({
  options: { full: { type: "boolean" } },
  allowPositionals: true,
});

const bundlePath = (name) => new URL(`../${name}.bin`, import.meta.url);
const upTo = (last, versions = []) => versions.filter((each) => byVersion(each, last) <= 0).sort(byVersion);

/** What is known before this run: `resources` by Terraform name, `tokens`, and the `sources` that gave them. */
async function startingPoint(name, { binary, sdk: version }, sdk) {
  const provider = PROVIDERS[name];
  const history = upTo(binary, provider.history);
  const needed = [...history.map((each) => labelOf(provider, each)), `@pulumi/${name} ${version}`];
  const bundle = flags.full ? undefined : committed(name, version);
  if (!needed.every((source) => bundle?.sources.includes(source))) {
    return { resources: await probed(provider, history), tokens: {}, sources: needed };
  }
  const current = Object.entries(bundle.resources).filter(([token]) => token in sdk.resources);
  return {
    resources: Object.fromEntries(current.map(([, resource]) => [resource.terraformName, resource])),
    tokens: Object.fromEntries(current.map(([token, { terraformName }]) => [token, terraformName])),
    sources: bundle.sources,
  };
}

function committed(name, version) {
  if (!existsSync(bundlePath(name))) return undefined;
  const newest = bundledSchema(name);
  return majorOf(version) > majorOf(newest.version)
    ? undefined
    : bundledSchema(`${name}@${majorOf(version)}`);
}

const labelOf = ({ terraform }, version) => `terraform-provider-${terraform} ${version}`;

/** Adds what the source and the releases in between show, and returns the names of all that were consulted. */
async function widen(provider, { binary }, { resources, sources }) {
  const between = upTo(binary, provider.between);
  const unseen = between.filter((each) => !sources.includes(labelOf(provider, each)));
  const past = await betweenHistory(provider, unseen);
  const claims = Object.keys(resources).flatMap((name) =>
    absorb(resources[name].attributes, past[name], undefined, [name]),
  );

  const sourceLabel = provider.source && `the source of ${provider.source.repository} up to v${binary}`;
  if (sourceLabel && !sources.includes(sourceLabel)) {
    const { past, declared } = (await sourceHistory(provider))[binary];
    for (const name of provider.source.misread ?? []) [past[name], declared[name]] = [undefined, undefined];
    for (const name of Object.keys(declared).filter((each) => declared[each]))
      resources[name] ??= { attributes: {} };
    for (const [name, { attributes }] of Object.entries(resources)) {
      const source = declared[name] && { attributes: declared[name], release: `v${binary}` };
      claims.push(...absorb(attributes, past[name], source, [name]));
    }
  }
  await keepConfirmed(claims, (suspects) => examined(provider, binary, suspects));
  const replacing = suspectsIn(resources).filter(({ resource, path }) => {
    const { forceNew, computed, default: now } = attributeAt(resources[resource].attributes, path);
    return forceNew && !computed && now === "none";
  });
  // These are reported as certain replacements, so the binary is asked whether it suppresses the change.
  for (const { resource, path, outcome, spared } of await examined(provider, binary, replacing)) {
    if (spared || outcome !== "confirmed") delete attributeAt(resources[resource].attributes, path).forceNew;
  }
  const binaries = upTo(binary, [...provider.history, ...between]).map((each) => labelOf(provider, each));
  return sourceLabel ? binaries.toSpliced(-1, 0, sourceLabel) : binaries;
}

/** A state goes on using the types of the `older` major version until it is deployed. */
async function schemaOf(name, target, older) {
  const provider = PROVIDERS[name];
  const { binary, sdk: version } = target;
  const major = majorOf(version);
  const sdk = await sdkOf(name, version);
  const known = await startingPoint(name, target, sdk);
  const sources = [...(await widen(provider, target, known)), `@pulumi/${name} ${version}`];
  const corrections = correctionsOf(name);
  for (const place of correct(known.resources, corrections, major)) {
    console.error(`${name}@${major}: a correction names ${place}, which this version or its SDK lacks`);
  }
  for (const place of doubtUnreviewed(known.resources)) {
    console.error(
      `${name}@${major}: ${place} seems to have lost its default, and stays unknown for want of evidence`,
    );
  }

  const tokens = matchTokens(sdk, known.resources, { ...known.tokens, ...fixedTokens(corrections, major) });
  const resources = {};
  for (const [token, terraformName] of Object.entries(tokens)) {
    const attributes = overlay(
      known.resources[terraformName].attributes,
      sdk.resources[token].inputs,
      sdk.types,
    );
    resources[token] = { terraformName, attributes };
  }
  const byTerraformName = new Map(Object.values(resources).map((each) => [each.terraformName, each]));
  for (const [token, terraformName] of Object.entries(older)) {
    const successor = byTerraformName.get(terraformName);
    if (successor && !(token in sdk.resources)) resources[token] = successor;
  }

  const schema = { format: 1, provider: name, version, complete: false, sources, resources };
  const sdkVersions = upTo(version, [
    ...provider.targets.map((each) => each.sdk),
    ...(provider.otherSdks ?? []),
  ]);
  const earlier = await Promise.all(
    sdkVersions.filter((each) => majorOf(each) < major).map((each) => sdkOf(name, each)),
  );
  schema.pulumi = pulumiPart(schema, sdk, earlier, await outlineOf(provider, binary));
  correctInputs(schema.pulumi.types, corrections, major);
  validateSchema(schema);
  const catalog = new Catalog([schema]);
  for (const token of Object.keys(resources)) catalog.find(token);
  console.error(
    `${name}@${major}: ${Object.keys(tokens).length} of ${Object.keys(sdk.resources).length} types placed`,
  );
  return { schema, tokens };
}

for (const name of positionals.length > 0 ? positionals : Object.keys(PROVIDERS)) {
  const schemas = [];
  let older = {};
  for (const target of PROVIDERS[name].targets.toReversed()) {
    const { schema, tokens } = await schemaOf(name, target, older);
    schemas.unshift(schema);
    older = tokens;
  }
  writeFileSync(bundlePath(name), pack(schemas));
}
