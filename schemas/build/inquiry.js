// What only the bundles ask a Terraform provider. These are jobs for the sandbox, which loads CommonJS.

const { learnAllowedValues } = require("../../dist/probe/allowed.js");
const { MARK } = require("../../dist/probe/mark.js");
const { TerraformProvider } = require("../../dist/probe/terraform/provider.js");
const { build, marked, plain, read, UNSEEN } = require("../../dist/probe/terraform/values.js");

/** Calls `ask` for each resource, or for those in `options.only`. The answers are by Terraform name. */
function forEachResource(ask) {
  return async ({ path, options, questions }, { stub, progress }) => {
    const provider = await TerraformProvider.open(path, options, stub);
    const outline = provider.outline();
    const one = (resource) => ask(resource, outline[resource.name].schemaVersion, questions?.[resource.name]);
    return provider.askEach(one, progress);
  };
}

async function inquire(resource, schemaVersion) {
  const { top, branches, attributes } = resource.tree;
  const validate = (given) => {
    const blocks = new Set(branches.filter(({ schema }) => given.has(schema)));
    return resource.validate(build(top, { blocks, valueOf: ({ schema }) => given.get(schema) ?? null }));
  };
  // Only the Framework wraps the error of a state that is no JSON in words of its own.
  const { error = "" } = await resource.upgrade("[", schemaVersion);
  return {
    schemaVersion,
    builtOn: /Previously Saved State/.test(error) ? "framework" : "sdk",
    allowedValues: await learnAllowedValues(attributes, validate),
    fills: await fillsOf(resource, schemaVersion),
  };
}

/**
 * A state as the bridge hands it to an upgrader: it has the target's attributes and no others, and each one
 * that the outputs lack is null. So an upgrader that renames, or that looks for a missing key, does nothing.
 */
async function upgraded(resource, version, blocks, chosen = new Map()) {
  const valueOf = (leaf) => chosen.get(leaf) ?? (leaf.schema.required ? marked(leaf.schema) : null);
  const state = { ...build(resource.tree.top, { blocks, valueOf }), id: MARK };
  for (const [field, value] of chosen) if (field.children || field.skipped) put(state, field, value);
  let answer = await resource.upgrade(JSON.stringify(state), version);
  // Azure's upgraders parse the id, and their error shows one that would do.
  const id = /ID that matched.*?> (\/\S+)/.exec(answer.error ?? "")?.[1];
  if (id) answer = await resource.upgrade(JSON.stringify({ ...state, id }), version);
  return answer.state;
}

function put(state, { parent, name }, value) {
  const holder = parent ? [read(state, parent)].flat()[0] : state;
  if (holder && holder !== UNSEEN) holder[name] = value;
}

/** By Terraform's path: `{ value, below }` for each attribute that an upgrader fills in. */
async function fillsOf(resource, schemaVersion) {
  const { leaves, branches, cut } = resource.tree;
  const fills = {};
  // The newest upgraders come last, so that `below` ends as the highest version that is mended.
  for (let version = 0; version < Math.min(schemaVersion, 10) && !cut; version++) {
    const state =
      (await upgraded(resource, version, new Set(branches))) ??
      (await upgraded(resource, version, new Set()));
    for (const leaf of state ? leaves : []) {
      const seen = read(state, leaf);
      const value = leaf.schema.required || seen === UNSEEN ? null : plain(seen, leaf.schema);
      if (value != null && typeof value !== "object")
        fills[leaf.path.join(".")] = { value, below: version + 1 };
    }
  }
  return fills;
}

/** `samples` are values in a former shape, by Terraform's path. Gives `below` for each that an upgrader takes. */
async function conversions(resource, schemaVersion, samples) {
  const converted = {};
  for (const [path, value] of Object.entries(samples)) {
    const lineage = [];
    for (const name of path.split(".")) {
      lineage.push(
        (lineage.length > 0 ? lineage.at(-1)?.children : resource.tree.top)?.find(
          (each) => each.name === name,
        ),
      );
    }
    const field = lineage.pop();
    const takes = (version) => upgraded(resource, version, new Set(lineage), new Map([[field, value]]));
    if (!field || (await takes(schemaVersion))) continue;
    for (let version = 0; version < Math.min(schemaVersion, 10); version++) {
      if (await takes(version)) converted[path] = version + 1;
    }
  }
  return converted;
}

exports.jobs = { inquire: forEachResource(inquire), conversions: forEachResource(conversions) };
