// Follows an expression to the values that it may have, without running anything.

import type { Step } from "../../pulumi/property-paths";
import type { Binding, Call, Dictionary, Expression, Member, Name, Span } from "../syntax/expressions";
import { isMember, isNothing, lastNameOf, literalAt, unknownAt } from "../syntax/expressions";
import { isArgumentsClass, sdkPathOf } from "../syntax/sdk";
import type { Declaration } from "../syntax/tree";

/** The variables and the keys that lead to a value, in order. */
export type Trail = readonly (Name | string)[];

export interface Origin {
  value: Expression;
  trail: Trail;
  /** The call, if the value is the keywords of Python's `dict(…)`, or of a class such as `BucketLoggingArgs(…)`. */
  call?: Call;
}

export interface Found {
  member: Member;
  holder: Dictionary;
  trail: Trail;
}

export interface Lookup {
  /** Every member of that key, overridden or not. */
  found: Found[];
  /** A spread or a computed key that may have the key too. */
  doubt: Span | undefined;
  /** A member follows that spread, and so decides the value. */
  overridesDoubt: boolean;
  /** The key is set whichever way the program's conditions go. */
  always: boolean;
}

/** Gives the arguments that callers are seen to pass for a parameter. There may be other callers. */
export type Callers = (parameter: NonNullable<Binding["parameter"]>) => Expression[];

/** Calls whose result stands for their argument. */
const WRAPPERS = ["secret", "output", "from_input", "freeze"];
/** Calls that give a string or a number, and outputs of resources that are strings. */
const STRINGS = ["String", "str", "toString", "stringify", "dumps", ".id", ".arn"];
const NUMBERS = ["Number", "int", "requireNumber", "require_int"];
const LONGEST_TRAIL = 30;

export function originsOf(value: Expression, trail: Trail = [], callers?: Callers): Origin[] {
  const follow = (next: Expression, way: Trail): Origin[] => originsOf(next, way, callers);
  const unknown: Origin[] = [{ value: unknownAt(value), trail }];
  const resultOf = (name: string): Origin[] => {
    if (STRINGS.includes(name)) return [{ value: unknownAt(value, "string"), trail }];
    return NUMBERS.includes(name) ? [{ value: unknownAt(value, "number"), trail }] : unknown;
  };
  switch (value.kind) {
    case "name": {
      const { binding } = value;
      if (!binding?.values.length || trail.includes(value) || trail.length > LONGEST_TRAIL) return unknown;
      const passed = (binding.parameter && callers?.(binding.parameter)) ?? [];
      const origins = [...binding.values, ...passed].flatMap((each) => follow(each, [...trail, value]));
      const mayChange =
        binding.mutated && origins.some((each) => ["dictionary", "list"].includes(each.value.kind));
      return mayChange ? [...origins, ...unknown] : origins;
    }
    case "choice":
      return value.options.flatMap((option) => follow(option, trail));
    case "element":
      return follow(value.list, trail).flatMap((list) =>
        list.value.kind === "list" ? list.value.items.flatMap((item) => follow(item, list.trail)) : unknown,
      );
    case "access":
      return follow(value.object, trail).flatMap((object) => {
        if (object.value.kind !== "dictionary") return resultOf(`.${value.name}`);
        const { found, doubt, overridesDoubt, always } = lookUp(object.value, [value.name], object.trail);
        const origins = valuesOf(found, callers);
        if (doubt && !overridesDoubt) return [...origins, ...unknown];
        return always ? origins : [...origins, { value: literalAt(value, null), trail }];
      });
    case "call": {
      const name = lastNameOf(value.callee) ?? "";
      const [first] = value.positional;
      if (first && WRAPPERS.includes(name)) return follow(first, trail);
      const isClass = isArgumentsClass(sdkPathOf(value.callee)?.at(-1) ?? "");
      if (value.keywords && !first && (isClass || name === "dict" || name === "ResourceOptions")) {
        return [{ value: value.keywords, trail, call: value }];
      }
      return resultOf(name);
    }
    default:
      return [{ value, trail }];
  }
}

export function valuesOf(found: readonly Found[], callers?: Callers): Origin[] {
  return found.flatMap(({ member, trail }) => originsOf(member.value, trail, callers));
}

/** A value that is no list stays as it is, since another edit may have made the list into its element. */
export function elementsOf(origin: Origin, index: Step = "*"): Origin[] {
  const { value, trail } = origin;
  if (value.kind !== "list") return [origin];
  const isCounted = value.form !== "generated" && value.items.every(({ kind }) => kind !== "element");
  const items = typeof index === "number" && isCounted ? value.items.slice(index, index + 1) : value.items;
  return items.flatMap((item) => originsOf(item, trail));
}

/** The values of some resource options, as far as they are written out. */
export function optionValuesOf({ options }: Declaration, spellings: string[]): Origin[] {
  return (options ? originsOf(options) : []).flatMap(({ value, trail }) =>
    value.kind === "dictionary" ? valuesOf(lookUp(value, spellings, trail).found) : [],
  );
}

/** Finds a key, in any of its spellings, in a dictionary and in those that are spread into it. */
export function lookUp(holder: Dictionary, spellings: readonly string[], trail: Trail): Lookup {
  const result: Lookup = { found: [], doubt: undefined, overridesDoubt: false, always: false };
  for (const entry of holder.entries) {
    if (isMember(entry)) {
      if (!spellings.includes(entry.key)) continue;
      result.found.push({ member: entry, holder, trail: [...trail, entry.key] });
      result.overridesDoubt = result.always = true;
      continue;
    }
    const parts = originsOf(entry.spread, trail).map(({ value, trail: way }): Lookup => {
      if (value.kind === "dictionary") return lookUp(value, spellings, way);
      return { found: [], doubt: isNothing(value) ? undefined : entry, overridesDoubt: false, always: false };
    });
    result.found.push(...parts.flatMap(({ found }) => found));
    result.always ||= parts.length > 0 && parts.every(({ always }) => always);
    const doubt = parts.find((part) => part.doubt)?.doubt;
    if (doubt) Object.assign(result, { doubt, overridesDoubt: false });
  }
  return result;
}
