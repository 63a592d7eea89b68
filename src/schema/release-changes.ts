// What has changed in one resource type between two releases of its package.

import { own } from "../base/objects";
import type { Declared, DeclaredType, Property } from "./package/declarations";
import { propertiesIn } from "./package/objects";
import { successorOf } from "./package/renames";
import type { AllowedValues, PropertyType } from "./types";

/** An object as both releases have it. `prefix` is its path, and a dot. `outer` are the objects on that path. */
interface Pair {
  prefix: string;
  before: Declared;
  after: Declared;
  outer: Declared[];
}

/** A rule language that is spelt out in full has tens of thousands of objects. The outermost are compared. */
const MOST_OBJECTS = 600;

function pairsOf(old: DeclaredType, next: DeclaredType, side: "inputs" | "outputs"): Pair[] {
  const pairs: Pair[] = [{ prefix: "", before: old[side], after: next[side], outer: [] }];
  for (const pair of pairs) {
    if (pairs.length >= MOST_OBJECTS) break;
    for (const [name, { type }] of Object.entries(pair.after)) {
      const before = propertiesIn(own(pair.before, name)?.type, old.objects);
      const after = propertiesIn(type, next.objects);
      // An object that holds itself has paths without end.
      if (!before || !after || pair.outer.includes(after)) continue;
      pairs.push({ prefix: `${pair.prefix}${name}.`, before, after, outer: [...pair.outer, after] });
    }
  }
  return pairs;
}

/** The path of each input that is gone, and the name of the one that replaces it, where that shows. */
export function renamedInputs(old: DeclaredType, next: DeclaredType): [path: string, successor: string][] {
  return pairsOf(old, next, "inputs").flatMap(({ prefix, before, after }) =>
    Object.keys(before).flatMap((name): [string, string][] => {
      const successor = !own(after, name) && successorOf(name, before, after);
      return successor ? [[prefix + name, successor]] : [];
    }),
  );
}

/** The inputs that `next` requires and `old` did not. With no `old`, all that it requires. */
export function requiredInputs(old: DeclaredType | undefined, next: DeclaredType): string[] {
  const mustBeSet = (property: Property | undefined) => property?.required && !property.filled;
  return pairsOf(old ?? next, next, "inputs").flatMap(({ prefix, before, after }) =>
    Object.keys(after)
      .filter((name) => mustBeSet(after[name]) && !(old && mustBeSet(own(before, name))))
      .map((name) => prefix + name),
  );
}

/** The inputs that are enums. */
export function enumsOf(type: DeclaredType): [path: string, allowed: AllowedValues][] {
  return pairsOf(type, type, "inputs").flatMap(({ prefix, after }) =>
    Object.entries(after).flatMap(([name, { values }]): [string, AllowedValues][] =>
      values ? [[prefix + name, { oneOf: values }]] : [],
    ),
  );
}

/** The inputs and outputs that have another shape now, each with the one that it had. */
export function formerShapes(old: DeclaredType, next: DeclaredType): [path: string, former: PropertyType][] {
  const pairs = [...pairsOf(old, next, "inputs"), ...pairsOf(old, next, "outputs")];
  return pairs.flatMap(({ prefix, before, after }) =>
    Object.entries(before)
      .filter(([name, { type }]) => shapesDiffer(type, own(after, name)?.type ?? "any"))
      .map(([name, { type }]): [string, PropertyType] => [prefix + name, type]),
  );
}

/** Any object is like any other here: what they hold has paths of its own. */
export function shapesDiffer(a: PropertyType, b: PropertyType): boolean {
  if (a === "any" || b === "any") return false;
  if (typeof a === "string" || typeof b === "string") return a !== b;
  if ("list" in a) return !("list" in b) || shapesDiffer(a.list, b.list);
  return "map" in a ? !("map" in b) || shapesDiffer(a.map, b.map) : !("object" in b);
}
