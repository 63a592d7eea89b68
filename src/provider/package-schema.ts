// Pulumi's package schema, from which SDKs are generated. It never states a `default`: an SDK would
// send that value as the user's own, and a changed default would wait for every SDK to be rebuilt.

import { defined } from "../base/objects";
import { type Spec, resourceSpec } from "../planning/spec";
import { isOutputOnly } from "../schema/resolve";
import { isSensitive } from "../planning/secrets";
import type { Kind } from "../planning/types";
import { configSpec, schemaOf } from "./define";
import { describe, mustBeGiven, textOf } from "./describe";
import type { Provider } from "./types";

type Json = Record<string, unknown>;
type Member = [name: string, spec: Spec];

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
    const root = resourceSpec(resource, true);
    // Every resource has an `id` already.
    const members = [...(root.members ?? [])].filter(([key]) => key !== "id");
    const outputs = members.filter(([, spec]) => !spec.schema.writeOnly);
    const described = defined({
      description: textOf({ ...resource, ...defined(root.behaviour) }, true) || undefined,
      ...types.inputs(members, token),
      properties: types.properties(outputs, token),
      required: namesOf(
        outputs,
        (spec) => Boolean(spec.schema.required || spec.default) || isOutputOnly(spec.schema),
      ),
    });
    return [token, described] as const;
  });
  const config = types.inputs([...(configSpec(provider).members ?? [])], `${name}:index:Provider`);
  return {
    ...provider.packageSchema,
    ...defined({ name, version, description }),
    config: defined({ variables: config.inputProperties, defaults: config.requiredInputs }),
    provider: config,
    resources: Object.fromEntries(resources),
    types: types.declared,
  };
}

function namesOf(members: Member[], test: (spec: Spec) => boolean): string[] | undefined {
  const names = members.filter(([, spec]) => test(spec)).map(([name]) => name);
  return names.length > 0 ? names : undefined;
}

/** Each nested object is a named type: its resource's token and its path. */
class Types {
  readonly declared: Record<string, Json> = {};
  private readonly tokens = new Map<Spec, string>();
  /** In lower case, since some file systems would merge the generated files. */
  private readonly taken: Set<string>;

  constructor(resourceTokens: string[]) {
    this.taken = new Set(resourceTokens.map((token) => token.toLowerCase()));
  }

  inputs(members: Member[], owner: string): { inputProperties: Json; requiredInputs?: string[] } {
    const inputs = members.filter(([, spec]) => !isOutputOnly(spec.schema));
    return defined({
      inputProperties: this.properties(inputs, owner),
      requiredInputs: namesOf(inputs, mustBeGiven),
    });
  }

  properties(members: Member[], owner: string): Json {
    const entries = members.map(([name, spec]) => {
      const title = name.replace(/(?:^|[^A-Za-z0-9]+)(.?)/g, (_, letter: string) => letter.toUpperCase());
      const described = defined({
        ...this.type(spec, owner + title),
        description: describe(name, spec, true) || undefined,
        deprecationMessage: spec.schema.deprecated && (spec.behaviour.deprecationMessage ?? "Deprecated."),
        secret: isSensitive(spec) || undefined,
        willReplaceOnChanges: spec.schema.forceNew,
      });
      return [name, described] as const;
    });
    return Object.fromEntries(entries);
  }

  private type(spec: Spec, wanted: string): Json {
    const { kind, element } = spec;
    if (element && kind === "map")
      return { type: "object", additionalProperties: this.type(element, wanted) };
    if (element) return { type: "array", items: this.type(element, wanted) };
    if (spec.members) return { $ref: `#/types/${this.tokens.get(spec) ?? this.declare(spec, wanted)}` };
    return kind === "dynamic" ? { $ref: "pulumi.json#/Any" } : { type: PRIMITIVES[kind] };
  }

  private declare(spec: Spec, wanted: string): string {
    let token = wanted;
    for (let count = 2; this.taken.has(token.toLowerCase()); count++) token = `${wanted}${count}`;
    this.taken.add(token.toLowerCase());
    this.tokens.set(spec, token);
    const members = [...(spec.members ?? [])];
    const required = namesOf(members, mustBeGiven);
    this.declared[token] = defined({ type: "object", properties: this.properties(members, token), required });
    return token;
  }
}
