// What an upgrade does to a provider's types and inputs, apart from their defaults.

import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { type Follow, follower } from "./diff-upgrades";
import { isFlattened, isSequence } from "./names";
import { isOutputOnly, type Resolved, type ResolvedBlock, resolveResource } from "./resolve";
import { isUndeclared } from "./target";
import type { Properties, PropertyType, PulumiType, Schema } from "./types";

export interface Break {
  /** The provider itself upgrades what is `renamed` or `converted`, so those two break no stack. */
  change: "type-removed" | "input-removed" | "shape-changed" | "max-items-lowered" | "renamed" | "converted";
  type: string;
  /** Pulumi's names in the old version, without indexes. Empty for a whole type. */
  attribute: string;
  /** It is no input, so only stored state and the programs that read it are affected. */
  output?: true;
  /** Shapes in words, such as `list of string`, or limits, where `null` is none. */
  from?: string | number | null;
  to?: string | number;
  /** The type or the input that takes its place. */
  successor?: string;
  /** Only the declarations have lost the input: the provider still takes it. */
  undeclared?: true;
}

export interface Breaks {
  breaks: Break[];
  /** The old schema's types for which the new one cannot say whether they, or some of their inputs, are gone. */
  unjudged: string[];
}

/** The type of a value, from either part of a schema. */
interface Typed {
  /** `any` stands where it is not known. */
  words: string[];
  maxItems?: number | undefined;
  /** Of the object under any lists and maps. */
  members?: (() => Members) | undefined;
}

interface Members {
  /** The same for each path that leads to this object. */
  identity: object;
  values: Map<string, Typed>;
  /** Whether a name that `values` lacks is known not to exist. */
  lacks(name: string): boolean;
}

/** Thousands of paths can lead to one object of a rule language, and in a recursive one they never end. */
const MAX_PATHS = 10;

export function breaksBetween(old: Schema, next: Schema): Breaks {
  const result: Breaks = { breaks: [], unjudged: [] };
  for (const type of [...new Set(Object.keys({ ...old.resources, ...old.pulumi?.types }))].sort()) {
    const [typeBefore, typeAfter] = [old, next].map(({ pulumi }) => own(pulumi?.types ?? {}, type));
    const [before, after] = [old, next].map(({ resources }) => own(resources, type));
    // A bundled schema keeps the defaults of types that its version has already dropped.
    if (old.pulumi?.exhaustive && !typeBefore) continue;
    if (next.pulumi?.exhaustive && !typeAfter) {
      const successor = own(next.pulumi.aliases ?? {}, type);
      result.breaks.push({ change: "type-removed", type, attribute: "", ...(successor && { successor }) });
      continue;
    }
    const comparison = new Comparison(type, follower(before, after), typeAfter);
    for (const side of ["inputs", "outputs"] as const) {
      if (typeBefore && typeAfter) {
        const was = published(typeBefore[side], typeBefore);
        const now = published(typeAfter[side], typeAfter);
        comparison.compare(side, was, now);
      } else if (before && after) {
        const was = declared(resolveResource(before.attributes, old.complete ?? false, type), side);
        const now = declared(resolveResource(after.attributes, next.complete ?? false, type), side);
        comparison.compare(side, was, now);
      } else comparison.isUnjudged = true;
    }
    result.breaks.push(...comparison.breaks.values());
    if (comparison.isUnjudged) result.unjudged.push(type);
  }
  return result;
}

type Side = "inputs" | "outputs";

class Comparison {
  /** By path, so that what is both an input and an output is listed once. */
  readonly breaks = new Map<string, Break>();
  isUnjudged = false;

  constructor(
    private readonly type: string,
    private readonly follow: Follow,
    private readonly target: PulumiType | undefined,
  ) {}

  /** Level by level, so that the paths which are listed are the shortest. */
  compare(side: Side, oldTop: Members, newTop: Members): void {
    const visits = new Map<object, Map<object, number>>();
    const waiting: [Members, Members, string[]][] = [[oldTop, newTop, []]];
    for (const [before, after, outer] of waiting) {
      const counts = remembered(visits, before.identity, () => new Map());
      const count = (counts.get(after.identity) ?? 0) + 1;
      counts.set(after.identity, count);
      if (count > MAX_PATHS) continue;
      for (const [name, old] of before.values) {
        const path = [...outer, name];
        const next = this.compareMember(side, path, old, after);
        if (old.members && next?.members) waiting.push([old.members(), next.members(), path]);
      }
    }
  }

  /** Returns the member's new type, if what lies inside it is to be compared too. */
  private compareMember(side: Side, path: string[], old: Typed, after: Members): Typed | undefined {
    const attribute = path.join(".");
    const add = (change: Break["change"], details: Partial<Break> = {}): undefined => {
      const key = `${change} ${attribute}`;
      const output = side === "outputs" ? { output: true as const } : {};
      if (!this.breaks.has(key))
        this.breaks.set(key, { change, type: this.type, attribute, ...output, ...details });
    };
    const followed = this.follow(path);
    const name = followed.path.at(-1) ?? "";
    if (name !== path.at(-1)) add("renamed", { successor: name });
    if (followed.converted) return add("converted");
    const next = after.values.get(name);
    if (!next) {
      if (side === "outputs") return undefined;
      if (isUndeclared(this.target, path)) return add("input-removed", { undeclared: true });
      const successor = own(this.target?.renamedInputs ?? {}, attribute);
      if (after.lacks(name)) return add("input-removed", successor ? { successor } : {});
      this.isUnjudged = true;
      return undefined;
    }
    if (!fits(old.words, next.words))
      add("shape-changed", { from: old.words.join(" of "), to: next.words.join(" of ") });
    else if (side === "inputs" && next.maxItems && next.maxItems < (old.maxItems ?? Infinity)) {
      add("max-items-lowered", { from: old.maxItems ?? null, to: next.maxItems });
    }
    return next;
  }
}

function fits(old: readonly string[], next: readonly string[]): boolean {
  const differing = old.findIndex((word, index) => word !== next[index]);
  return differing < 0 || old[differing] === "any" || next[differing] === "any";
}

function published(properties: Properties, { objects = {} }: Pick<PulumiType, "objects">): Members {
  function typed(type: PropertyType): Typed {
    if (typeof type === "string") return { words: [type] };
    if ("object" in type)
      return { words: ["object"], members: () => published(own(objects, type.object) ?? {}, { objects }) };
    const { words, members } = typed("list" in type ? type.list : type.map);
    if ("map" in type) return { words: ["map", ...words], members };
    return { words: ["list", ...words], members, maxItems: type.maxItems };
  }
  const values = new Map(Object.entries(properties).map(([name, type]) => [name, typed(type)]));
  return { identity: properties, values, lacks: () => true };
}

const WORDS: Partial<Record<string, string>> = {
  string: "string",
  bool: "boolean",
  int: "number",
  float: "number",
};

function declared(block: ResolvedBlock, side: Side): Members {
  function typed({ schema, block: inner, element }: Resolved): Typed {
    const unknown = { words: ["any"] };
    const held: Typed = inner
      ? { words: ["object"], members: () => declared(inner, side) }
      : element
        ? typed(element)
        : unknown;
    if (schema.type === "object" || isFlattened(schema)) return held;
    if (schema.type === "map") return { words: ["map", ...held.words], members: held.members };
    if (isSequence(schema))
      return { ...held, words: ["list", ...held.words], maxItems: schema.maxItems || undefined };
    return { words: [WORDS[schema.type] ?? "any"] };
  }
  const present = [...block.attributes].filter(
    ([, { schema }]) => !schema.removed && (side === "outputs" || !isOutputOnly(schema)),
  );
  return {
    identity: block,
    values: new Map(present.map(([name, attribute]) => [name, typed(attribute)])),
    lacks: (name) => block.complete || block.attributes.has(name) || block.aliases.has(name),
  };
}
