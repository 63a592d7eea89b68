// What an upgrade does to a provider's types and inputs, apart from their defaults.

import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { propertiesIn } from "./package/objects";
import { shapesDiffer } from "./release-changes";
import { holderOf, isOutputOnly, type ResolvedBlock, resolveResource } from "./resolve";
import { isUndeclared, pulumiTypeOf } from "./target";
import type { Properties, PropertyType, PulumiType, ResourceSchema, Schema } from "./types";
import { type Follow, follower } from "./upgraded-paths";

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

/** One version of a resource type. It has a `block` if it is made from Terraform's attributes, and not published. */
interface TypeVersion extends PulumiType {
  block?: ResolvedBlock;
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
    const derived = ({ attributes }: ResourceSchema, { complete = false }: Schema): TypeVersion => {
      const block = resolveResource(attributes, complete, type);
      return { ...pulumiTypeOf(block), block };
    };
    const versions: [TypeVersion, TypeVersion] | undefined =
      typeBefore && typeAfter
        ? [typeBefore, typeAfter]
        : before && after && [derived(before, old), derived(after, next)];
    const compared = versions && compare(type, ...versions, follower(before, after), typeAfter);
    result.breaks.push(...(compared?.breaks ?? []));
    if (!compared || compared.isUnjudged) result.unjudged.push(type);
  }
  return result;
}

/** `published` is the new version's own account of the type, if it has one. */
function compare(
  type: string,
  old: TypeVersion,
  next: TypeVersion,
  follow: Follow,
  published: PulumiType | undefined,
) {
  // By path, so that what is both an input and an output is listed once.
  const breaks = new Map<string, Break>();
  let isUnjudged = false;

  /** Returns the member's new type, if what lies inside it is to be compared too. */
  function compareMember(isOutput: boolean, path: string[], was: PropertyType, after: Properties) {
    const attribute = path.join(".");
    const add = (change: Break["change"], details?: Partial<Break>): undefined => {
      const found = { change, type, attribute, ...(isOutput && { output: isOutput }), ...details };
      remembered(breaks, `${change} ${attribute}`, () => found);
    };
    const followed = follow(path);
    const name = followed.path.at(-1) ?? "";
    if (name !== path.at(-1)) add("renamed", { successor: name });
    if (followed.converted) return add("converted");
    const now = !isOutput && isOnlyAnOutput(next, followed.path) ? undefined : own(after, name);
    if (!now) {
      if (isOutput) return undefined;
      if (isUndeclared(published, path)) return add("input-removed", { undeclared: true });
      const successor = own(published?.renamedInputs ?? {}, attribute);
      // A block that is not complete may only have failed to list it.
      const block = holderOf(next.block, followed.path);
      if (!block || block.complete || block.attributes.has(name) || block.aliases.has(name))
        return add("input-removed", successor ? { successor } : {});
      isUnjudged = true;
      return undefined;
    }
    const [from, to] = [limitOf(was), limitOf(now)];
    if (shapesDiffer(was, now)) add("shape-changed", { from: inWords(was), to: inWords(now) });
    else if (!isOutput && to && to < (from ?? Infinity)) add("max-items-lowered", { from, to });
    return now;
  }

  for (const side of ["inputs", "outputs"] as const) {
    const visits = new Map<Properties, Map<Properties, number>>();
    // Level by level, so that the paths which are listed are the shortest.
    const waiting: [Properties, Properties, string[]][] = [[old[side], next[side], []]];
    for (const [before, after, outer] of waiting) {
      const counts = remembered(visits, before, () => new Map());
      const count = (counts.get(after) ?? 0) + 1;
      counts.set(after, count);
      if (count > MAX_PATHS) continue;
      for (const [name, was] of Object.entries(before)) {
        const path = [...outer, name];
        if (side === "inputs" && isOnlyAnOutput(old, path)) continue;
        const now = compareMember(side === "outputs", path, was, after);
        const [inner, innerNext] = [propertiesIn(was, old.objects), propertiesIn(now, next.objects)];
        if (inner && innerNext) waiting.push([inner, innerNext, path]);
      }
    }
  }
  return { breaks: breaks.values(), isUnjudged };
}

function limitOf(type: PropertyType): number | null {
  return (typeof type === "object" && "list" in type && type.maxItems) || null;
}

function inWords(type: PropertyType): string {
  if (typeof type === "string") return type;
  if ("object" in type) return "object";
  return "list" in type ? `list of ${inWords(type.list)}` : `map of ${inWords(type.map)}`;
}

/** An object that is made from attributes stands for both the input and the output. */
function isOnlyAnOutput(version: TypeVersion, path: readonly string[]): boolean {
  const attribute = holderOf(version.block, path)?.attributes.get(path.at(-1) ?? "");
  return attribute !== undefined && isOutputOnly(attribute.schema);
}
