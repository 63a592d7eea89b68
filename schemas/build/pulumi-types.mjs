// The `pulumi` part of a bundled schema, from the provider's SDKs.

import { selfContained } from "../../dist/probe/pulumi/objects.js";
import { renamedInputs } from "../../dist/probe/pulumi/renames.js";

const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

const typesOf = (properties) => mapValues(properties, ({ type }) => type);

/** An SDK as `renamedInputs` reads a release. */
function releaseOf(provider, { resources, settings, types }) {
  const notices = new Map();
  function plain(properties) {
    const result = typesOf(properties);
    notices.set(
      result,
      mapValues(properties, ({ deprecated }) => deprecated),
    );
    return result;
  }
  const all = { ...resources, [`pulumi:providers:${provider}`]: { inputs: settings, outputs: {} } };
  return {
    types: mapValues(all, ({ inputs, outputs }) => ({ inputs: plain(inputs), outputs: typesOf(outputs) })),
    objects: mapValues(types, plain),
    noticeOf: (properties, name) => notices.get(properties)?.[name],
  };
}

/** `earlier` are older SDKs, oldest first. `schemaVersions` go by Terraform name. */
export function pulumiPackage({ provider, resources }, sdk, earlier, schemaVersions) {
  const now = releaseOf(provider, sdk);
  const past = earlier.map((each) => releaseOf(provider, each));
  const types = mapValues(now.types, (type, token) => {
    const renames = Object.assign({}, ...past.map((release) => renamedInputs(token, release, now)));
    return {
      ...selfContained(type, now.objects, resources[token]?.attributes),
      schemaVersion: schemaVersions[resources[token]?.terraformName],
      renamedInputs: Object.keys(renames).length > 0 ? renames : undefined,
    };
  });
  // Where twins have the same alias, the one that is not deprecated comes last, and wins.
  const owners = Object.entries(sdk.resources).sort(([, a], [, b]) => b.deprecated - a.deprecated);
  const aliases = owners.flatMap(([token, { aliases }]) =>
    aliases.filter((alias) => alias !== token).map((alias) => [alias, token]),
  );
  return { exhaustive: true, types, aliases: Object.fromEntries(aliases) };
}
