// One resource of a provider that is one major version behind its schema.

import { createEngine } from "destale";
import { bytesOf, documentOf, schemaOf, toStored } from "./values.mjs";

export const PROVIDER_TYPE = "pulumi:providers:acme";

/** A provider's resource, and the `provider` of those that use it. */
export function providerAt(version, settings = {}, name = "acme") {
  const urn = `urn:pulumi:dev::shop::pulumi:providers:${name}::v${version}`;
  const resource = {
    urn,
    type: `pulumi:providers:${name}`,
    custom: true,
    id: "1",
    inputs: { version, ...settings },
  };
  return [resource, `${urn}::1`];
}

export function stateWith({ version = "1.0.0", settings, ...resource }) {
  const [provider, reference] = providerAt(version, settings);
  const managed = { custom: true, provider: reference, inputs: {}, outputs: { id: "i" }, ...resource };
  return bytesOf(toStored(documentOf([provider, managed], { secrets_providers: { type: "test" } })));
}

export const scanOf = (attributes, resource, schema = {}) =>
  createEngine(schemaOf(attributes, schema)).scan(stateWith(resource), { hazards: true });

/** Such as `input-removed vpc`, with a question mark if it is not certain. */
export const linesOf = ({ hazards }) =>
  hazards.map(({ kind, certain, path }) => `${kind}${certain ? "" : "?"} ${path}`.trim());

/** Such as `sealed acme:index:Thing`. */
export const unjudgedOf = ({ unjudged }) => unjudged.map(({ code, name }) => `${code} ${name}`);
