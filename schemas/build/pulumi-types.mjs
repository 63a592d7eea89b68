// The `pulumi` part of a bundled schema, from the provider's SDKs.

import { pulumiPackage } from "../../dist/probe/pulumi/types.js";

const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

/** An SDK as the probe's `Release`, which a plugin's GetSchema also becomes. */
function releaseOf(provider, { resources, settings, types }) {
  const notices = {};
  const typesOf = (properties, owner) =>
    mapValues(properties, ({ type, deprecated }, name) => {
      if (owner && deprecated) notices[`${owner} ${name}`] = deprecated;
      return type;
    });
  const all = { ...resources, [`pulumi:providers:${provider}`]: { inputs: settings, outputs: {} } };
  return {
    types: mapValues(all, ({ inputs, outputs }, token) => ({
      inputs: typesOf(inputs, token),
      outputs: typesOf(outputs),
    })),
    objects: mapValues(types, typesOf),
    notices,
    aliases: Object.entries(resources).flatMap(([to, { aliases, deprecated }]) =>
      aliases.map((from) => ({ from, to, deprecated })),
    ),
  };
}

/** `earlier` are older SDKs, oldest first. `outlines` are the target binary's, by Terraform name. */
export function pulumiPart({ provider, resources }, sdk, earlier, outlines) {
  const [now, ...past] = [sdk, ...earlier].map((each) => releaseOf(provider, each));
  const part = pulumiPackage(now, past, resources);
  for (const [token, type] of Object.entries(part.types)) {
    type.schemaVersion = outlines[resources[token]?.terraformName]?.schemaVersion;
  }
  return part;
}
