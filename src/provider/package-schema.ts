// Pulumi's package schema, from which SDKs are generated. It never states a `default`: an SDK would
// send that value as the user's own, and a changed default would wait for every SDK to be rebuilt.

import { defined } from "../base/objects";
import { isOutputOnly, type Node, resourceNode } from "../planning/node";
import { isSensitive } from "../planning/secrets";
import type { Kind } from "../planning/types";
import { configNode, schemaOf } from "./define";
import { describe, mustBeGiven, textOf } from "./describe";
import type { Provider } from "./types";

type Json = Record<string, unknown>;
type Member = [name: string, node: Node];

const PRIMITIVES: Partial<Record<Kind, string>> = {
  bool: "boolean",
  string: "string",
  int32: "integer",
  int64: "integer",
  float32: "number",
  float64: "number",
  number: "number",
};

export function packageSchema(provider: Provider): Json {
  const { name, version, description } = provider;
  const schema = schemaOf(provider);
  const types = new Types([...Object.keys(schema.resources), `${name}:index:Provider`]);
  const resources = Object.entries(schema.resources).map(([token, resource]) => {
    const root = resourceNode(resource, true);
    // Every resource has an `id` already.
    const members = [...(root.members ?? [])].filter(([key]) => key !== "id");
    const outputs = members.filter(([, node]) => !node.schema.writeOnly);
    const spec = defined({
      description: textOf({ ...resource, ...defined(root.behaviour) }, true) || undefined,
      ...types.inputs(members, token),
      properties: types.properties(outputs, token),
      required: namesOf(
        outputs,
        (node) => Boolean(node.schema.required || node.default) || isOutputOnly(node),
      ),
    });
    return [token, spec] as const;
  });
  const config = types.inputs([...(configNode(provider).members ?? [])], `${name}:index:Provider`);
  return {
    ...provider.packageSchema,
    ...defined({ name, version, description }),
    config: defined({ variables: config.inputProperties, defaults: config.requiredInputs }),
    provider: config,
    resources: Object.fromEntries(resources),
    types: types.specs,
  };
}

function namesOf(members: Member[], test: (node: Node) => boolean): string[] | undefined {
  const names = members.filter(([, node]) => test(node)).map(([name]) => name);
  return names.length > 0 ? names : undefined;
}

/** Each nested object is a named type: its resource's token and its path. */
class Types {
  readonly specs: Record<string, Json> = {};
  private readonly tokens = new Map<Node, string>();
  /** In lower case, since some file systems would merge the generated files. */
  private readonly taken: Set<string>;

  constructor(resourceTokens: string[]) {
    this.taken = new Set(resourceTokens.map((token) => token.toLowerCase()));
  }

  inputs(members: Member[], owner: string): { inputProperties: Json; requiredInputs?: string[] } {
    const inputs = members.filter(([, node]) => !isOutputOnly(node));
    return defined({
      inputProperties: this.properties(inputs, owner),
      requiredInputs: namesOf(inputs, mustBeGiven),
    });
  }

  properties(members: Member[], owner: string): Json {
    const entries = members.map(([name, node]) => {
      const title = name.replace(/(?:^|[^A-Za-z0-9]+)(.?)/g, (_, letter: string) => letter.toUpperCase());
      const spec = defined({
        ...this.type(node, owner + title),
        description: describe(name, node, true) || undefined,
        deprecationMessage: node.schema.deprecated && (node.behaviour.deprecationMessage ?? "Deprecated."),
        secret: isSensitive(node) || undefined,
        willReplaceOnChanges: node.schema.forceNew,
      });
      return [name, spec] as const;
    });
    return Object.fromEntries(entries);
  }

  private type(node: Node, wanted: string): Json {
    const { kind, element } = node;
    if (element && kind === "map")
      return { type: "object", additionalProperties: this.type(element, wanted) };
    if (element) return { type: "array", items: this.type(element, wanted) };
    if (node.members) return { $ref: `#/types/${this.tokens.get(node) ?? this.declare(node, wanted)}` };
    return kind === "dynamic" ? { $ref: "pulumi.json#/Any" } : { type: PRIMITIVES[kind] };
  }

  private declare(node: Node, wanted: string): string {
    let token = wanted;
    for (let count = 2; this.taken.has(token.toLowerCase()); count++) token = `${wanted}${count}`;
    this.taken.add(token.toLowerCase());
    this.tokens.set(node, token);
    const members = [...(node.members ?? [])];
    const required = namesOf(members, mustBeGiven);
    this.specs[token] = defined({ type: "object", properties: this.properties(members, token), required });
    return token;
  }
}
