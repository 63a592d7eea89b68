// Seeded states with the proportions of 55 recorded public ones: per resource about 2,400 bytes
// minified, 80 tokens and 20 escapes, with a sixth of the bytes in its inputs.

import { inputMakers } from "./inputs.mjs";
import { tokenOf } from "./schema.mjs";

export { SCHEMA } from "./schema.mjs";

const TIMEOUTS = JSON.stringify({
  timeouts: { create: 300000000000, delete: 900000000000 },
  schema_version: "2",
});
const MIX = Object.entries({ Rule: 7, Subnet: 4, Role: 3, Group: 1, Template: 1, Component: 4 }).flatMap(
  ([name, weight]) => Array(weight).fill(name),
);

/**
 * An export of at least `bytes`. `staleShare` is the share of objects that hold a stale default,
 * `indent` is JSON.stringify's, and `types` replaces the usual mix of resource types.
 */
export function generateState({ seed = 1, bytes, indent = 4, staleShare = 0.05, types = MIX }) {
  const { makers, random, hex } = inputMakers(seed, staleShare);
  const prefix = `urn:pulumi:production-${seed}::storefront-platform::`;
  const provider = {
    urn: `${prefix}pulumi:providers:cloud::default_6_78_0`,
    custom: true,
    id: `${hex(8)}-${hex(4)}-${hex(4)}-${hex(4)}-${hex(12)}`,
    type: "pulumi:providers:cloud",
    inputs: { region: "west-2", version: "6.78.0" },
  };
  const urns = [provider.urn];

  function resource(index) {
    const kind = random.pick(types);
    const name = `storefront-${kind.toLowerCase()}-${index}`;
    const type = makers[kind] ? tokenOf(kind) : "platform:index:Cluster";
    const urn = `${prefix}platform:index:Cluster$${type}::${name}`;
    const id = `${kind.toLowerCase()}-${hex(17)}`;
    const inputs = makers[kind]?.(name);
    const outputs = inputs
      ? {
          __meta: TIMEOUTS,
          ...inputs,
          __defaults: undefined,
          id,
          locator: `locator:cloud:west-2:${hex(12)}:${id}`,
        }
      : { config: JSON.stringify({ contexts: random.list(2, 5, () => ({ name: hex(24), user: hex(40) })) }) };
    const dependencies = random.list(1, 4, () => random.pick(urns));
    const keys = Object.keys(inputs ?? {}).filter(
      (key) => key !== "__defaults" && !inputs.__defaults.includes(key),
    );
    urns.push(urn);
    return {
      urn,
      custom: Boolean(inputs),
      id,
      type,
      inputs,
      outputs,
      parent: random.pick(urns),
      dependencies,
      provider: `${provider.urn}::${provider.id}`,
      propertyDependencies: Object.fromEntries(keys.map((key, at) => [key, dependencies.slice(at, at + 1)])),
      created: "2025-11-14T00:38:49.921533Z",
      modified: "2026-03-02T17:05:12.004871Z",
      sourcePosition: `project:///node_modules/platform/cluster.js#${random.below(900)},46`,
    };
  }

  const documentOf = (resources) => ({
    version: 3,
    deployment: {
      manifest: { time: "2026-03-02T17:05:13Z", magic: hex(64), version: "v3.200.0" },
      resources,
    },
  });
  const sizeOf = (resources) => JSON.stringify({ deployment: { resources } }, null, indent).length;
  const resources = [provider];
  for (let size = 0; size < bytes;) {
    resources.push(resource(resources.length));
    size += sizeOf(resources.slice(-1)) - sizeOf([{}]);
  }
  return Buffer.from(JSON.stringify(documentOf(resources), null, indent));
}
