// Small schemas, states and special values for tests of the core.

import { Packr } from "msgpackr";

export const TYPE = "acme:index:Thing";
export const URN = `urn:pulumi:dev::shop::${TYPE}::orders`;
export const SIGNATURE = "4dabf18193072939515e22adb298388d";
export const SECRET = "1b47061264138c4ac30d75fd1eb44270";
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

export const packr = new Packr({ useRecords: false, variableMapSize: true, int64AsType: "number" });

export const secret = (value) => ({ [SIGNATURE]: SECRET, value });
export const sealed = (ciphertext = "v1:AAAA:BBBB") => ({ [SIGNATURE]: SECRET, ciphertext });
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const isSecret = (value) => isObject(value) && value[SIGNATURE] === SECRET;

export function schemaOf(attributes, more = {}) {
  return {
    format: 1,
    provider: "acme",
    version: "2.0.0",
    complete: true,
    resources: { [TYPE]: { attributes } },
    ...more,
  };
}

export function documentOf(resources, deployment = {}) {
  // Pulumi refuses a state that has one URN twice.
  let unnamed = 0;
  const filled = resources.map((each) => ({ urn: each.urn ?? URN + (unnamed++ || ""), type: TYPE, ...each }));
  return { version: 3, deployment: { manifest: {}, resources: filled, ...deployment } };
}

export const bytesOf = (document, indent) => Buffer.from(JSON.stringify(document, null, indent));
export const stateOf = (inputs, resource = {}) =>
  bytesOf(documentOf([{ inputs: toStored(inputs), ...resource }]), 2);
export const inputsIn = (state, index = 0) =>
  JSON.parse(Buffer.from(state)).deployment.resources[index].inputs;

function mapValues(value, change) {
  if (Array.isArray(value)) return value.map((element) => change(element));
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, change(each)]))
    : value;
}

/** Wire secrets as `pulumi stack export --show-secrets` writes them. */
export function toStored(value) {
  if (!isSecret(value) || !("value" in value)) return mapValues(value, toStored);
  return { [SIGNATURE]: SECRET, plaintext: JSON.stringify(toStored(value.value)) };
}

export function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** The error that a call throws. */
export function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error("expected the call to throw");
}
