// A default provider has no line in the program. Its settings are the configuration of the stack and of the project.

import { isProviderType, nameOfUrn, typeOfUrn } from "../../pulumi/urn";
import { type Dictionary, membersOf, unknownAt, valueAt } from "../syntax/expressions";
import type { Declaration, Tree } from "../syntax/tree";

export function isDefaultProvider(urn: string): boolean {
  return isProviderType(typeOfUrn(urn)) && /^default(_\d.*)?$/.test(nameOfUrn(urn));
}

/** A provider's settings in Pulumi.STACK.yaml or Pulumi.yaml, as if they were the inputs of a resource. */
export function settingsIn(tree: Tree, provider: string): Declaration | undefined {
  const { root } = tree;
  if (root?.kind !== "dictionary") return undefined;
  const namespace = `${provider}:`;
  const isProjectFile = valueAt(root, "runtime") !== undefined;
  const config = valueAt(root, "config");
  const settings = membersOf(config)
    .filter(({ key }) => key.startsWith(namespace))
    .map((member) => {
      const key = member.key.slice(member.key.lastIndexOf(":") + 1);
      const value = (isProjectFile ? valueAt(member.value, "value") : undefined) ?? member.value;
      return { ...member, key, keyStart: member.keyStart + member.key.length - key.length, value };
    });
  const merged = config?.kind === "dictionary" && config.entries.find((entry) => "spread" in entry);
  // An ESC environment can set anything, but the file's own settings override it.
  const doubts = [valueAt(root, "environment"), merged, config?.kind === "name" && config].flatMap((at) =>
    at ? [{ start: at.start, end: at.end, spread: unknownAt(at) }] : [],
  );
  const entries = [...doubts, ...settings];
  const inputs: Dictionary =
    config?.kind === "dictionary"
      ? { ...config, entries, namespace }
      : { ...root, entries, namespace, omitted: { key: "config" } };
  const { start, end } = inputs;
  const nowhere = unknownAt(inputs);
  return { tree, start, end, type: namespace, typeExpression: nowhere, name: nowhere, inputs };
}
