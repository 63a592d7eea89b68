// What an upgrade does to a provider's types and inputs, apart from their defaults.

import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { type Follow, follower } from "./diff-upgrades";
import { propertiesIn } from "./package/objects";
import { holderOf, isOutputOnly, type ResolvedBlock, resolveResource } from "./resolve";
import { isUndeclared, pulumiTypeOf } from "./target";
import type { Properties, PropertyType, PulumiType, ResourceSchema, Schema } from "./types";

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
    const comparison = versions && new Comparison(type, follower(before, after), ...versions, typeAfter);
    comparison?.compare("inputs");
    comparison?.compare("outputs");
    result.breaks.push(...(comparison?.breaks.values() ?? []));
    if (!comparison || comparison.isUnjudged) result.unjudged.push(type);
  }
  return result;
}

class Comparison {
  /** By path, so that what is both an input and an output is listed once. */
  readonly breaks = new Map<string, Break>();
  isUnjudged = false;

  constructor(
    private readonly type: string,
    private readonly follow: Follow,
    private readonly old: TypeVersion,
    private readonly next: TypeVersion,
    private readonly target: PulumiType | undefined,
  ) {}

  /** Level by level, so that the paths which are listed are the shortest. */
  compare(side: "inputs" | "outputs"): void {
    const visits = new Map<Properties, Map<Properties, number>>();
    const waiting: [Properties, Properties, string[]][] = [[this.old[side], this.next[side], []]];
    for (const [before, after, outer] of waiting) {
      const counts = remembered(visits, before, () => new Map());
      const count = (counts.get(after) ?? 0) + 1;
      counts.set(after, count);
      if (count > MAX_PATHS) continue;
      for (const [name, old] of Object.entries(before)) {
        const path = [...outer, name];
        if (side === "inputs" && isOnlyAnOutput(this.old, path)) continue;
        const next = this.compareMember(side === "outputs", path, old, after);
        const [inner, innerNext] = [
          propertiesIn(old, this.old.objects),
          propertiesIn(next, this.next.objects),
        ];
        if (inner && innerNext) waiting.push([inner, innerNext, path]);
      }
    }
  }

  /** Returns the member's new type, if what lies inside it is to be compared too. */
  private compareMember(
    isOutput: boolean,
    path: string[],
    old: PropertyType,
    after: Properties,
  ): PropertyType | undefined {
    const attribute = path.join(".");
    const add = (change: Break["change"], details: Partial<Break> = {}): undefined => {
      const key = `${change} ${attribute}`;
      const output = isOutput ? { output: true as const } : {};
      if (!this.breaks.has(key))
        this.breaks.set(key, { change, type: this.type, attribute, ...output, ...details });
    };
    const followed = this.follow(path);
    const name = followed.path.at(-1) ?? "";
    if (name !== path.at(-1)) add("renamed", { successor: name });
    if (followed.converted) return add("converted");
    const next = !isOutput && isOnlyAnOutput(this.next, followed.path) ? undefined : own(after, name);
    if (!next) {
      if (isOutput) return undefined;
      if (isUndeclared(this.target, path)) return add("input-removed", { undeclared: true });
      const successor = own(this.target?.renamedInputs ?? {}, attribute);
      // A block that is not complete may only have failed to list it.
      const block = holderOf(this.next.block, followed.path);
      if (!block || block.complete || block.attributes.has(name) || block.aliases.has(name))
        return add("input-removed", successor ? { successor } : {});
      this.isUnjudged = true;
      return undefined;
    }
    const [was, now] = [wordsOf(old), wordsOf(next)];
    const differing = was.findIndex((word, index) => word !== now[index]);
    const [oldLimit, limit] = [old, next].map(
      (type) => (typeof type === "object" && "list" in type && type.maxItems) || null,
    );
    if (differing >= 0 && was[differing] !== "any" && now[differing] !== "any")
      add("shape-changed", { from: was.join(" of "), to: now.join(" of ") });
    else if (!isOutput && limit && limit < (oldLimit ?? Infinity))
      add("max-items-lowered", { from: oldLimit, to: limit });
    return next;
  }
}

function wordsOf(type: PropertyType): string[] {
  if (typeof type === "string") return [type];
  if ("object" in type) return ["object"];
  return "list" in type ? ["list", ...wordsOf(type.list)] : ["map", ...wordsOf(type.map)];
}

/** An object that is made from attributes stands for both the input and the output. */
function isOnlyAnOutput(version: TypeVersion, path: readonly string[]): boolean {
  const attribute = holderOf(version.block, path)?.attributes.get(path.at(-1) ?? "");
  return attribute !== undefined && isOutputOnly(attribute.schema);
}
