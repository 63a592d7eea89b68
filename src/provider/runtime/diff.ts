// Pulumi's detailed diff of a prior state and a planned one.
//
// The CLI looks each path up in the old outputs and in the new inputs, and draws what it finds there.
// So a set element that goes is named by its index in the outputs, and one that comes by its index in
// the inputs. Paths go down to single values, or the CLI would draw `__defaults` among the changes.
//
// `engine.diff` compares inputs, and cannot serve here. It names an edited element by its new index alone, so the CLI
// would draw the set [80, 22] becoming [443, 80] as "80 => 443". It also names the indexes in a secret list, and it
// replaces by `forceNew`, where a plan's modifiers decide.

import type { PropertyDiff } from "../../engine/types";
import { isSecret, type Plain, type Wire } from "../../planning/forms";
import { grewFrom, pairElements } from "../../planning/pairing";
import { read } from "../../planning/read";
import type { Spec } from "../../planning/spec";
import { childAt, childrenOf, equal, isNull, keyOf, type Path, type Step } from "../../planning/values";
import { UNKNOWN } from "../../pulumi/special-values";
import { coversPath, formatPath, parsePath } from "../../pulumi/property-paths";

/** One place in the two states, which are in wire form so that a secret map's keys stay hidden. */
interface DiffPlace {
  spec: Spec;
  old: Wire;
  next: Wire;
  /** The new inputs here, in the program's own order. */
  given: Plain;
  /** The path as the CLI needs it. It differs from the plan's own in the indexes of set elements. */
  shown: Path;
  /** What is left of each path that requires a replacement and leads here. */
  replacing: readonly Path[];
  /** The old and new values are different elements of a set, which only share an index. */
  isUnrelated?: boolean;
}

interface DrawnChange {
  shown: Path;
  kind: "add" | "delete" | "update";
  replaces: boolean;
}

/** A path in `replacing` replaces only if something at, above or under it has changed. `""` is all. */
export function diffStates(
  spec: Spec,
  old: Wire,
  next: Wire,
  given: Plain,
  replacing: string[],
): DrawnChange[] {
  return changesAt({ spec, old, next, given, shown: [], replacing: replacing.map(parsePath) });
}

/** `diffs` and `replaces` are top-level keys. */
export function detailsOf(changes: DrawnChange[]) {
  const keysOf = (some: DrawnChange[]) => [...new Set(some.map(({ shown }) => String(shown[0])))];
  const entries = changes.map(({ shown, kind, replaces }): [string, PropertyDiff] => [
    formatPath(shown),
    { kind: replaces ? `${kind}-replace` : kind, inputDiff: false },
  ]);
  return {
    detailedDiff: Object.fromEntries(entries),
    diffs: keysOf(changes),
    replaces: keysOf(changes.filter(({ replaces }) => replaces)),
  };
}

export function kindOf(wasNull: boolean, becomesNull: boolean): DrawnChange["kind"] {
  if (wasNull) return "add";
  return becomesNull ? "delete" : "update";
}

function changesAt(place: DiffPlace): DrawnChange[] {
  const { spec, old, next, shown, replacing } = place;
  if (equal(spec, read(spec, old), read(spec, next))) return [];
  const isOpen = (value: Wire) => !isNull(spec, value) && value !== UNKNOWN && !isSecret(value);
  const inner =
    !isOpen(old) || !isOpen(next) ? [] : spec.kind === "set" ? changesInSet(place) : changesInside(place);
  const kind = kindOf(isNull(spec, old), isNull(spec, next));
  return inner.length > 0 ? inner : [{ shown, kind, replaces: replacing.length > 0 }];
}

function changesInside({ spec, old, next, given, shown, replacing, isUnrelated }: DiffPlace): DrawnChange[] {
  const children = [...childrenOf(spec, next), ...childrenOf(spec, old)];
  return [...new Map(children.map(([step, child]) => [step, child]))].flatMap(([step, child]) => {
    const place = {
      spec: child,
      ...{ old: childAt(old, step), next: childAt(next, step), given: childAt(given, step) },
      ...{ shown: [...shown, step], replacing: under(replacing, step), isUnrelated },
    };
    // A new element's computed values are all unknown, which says nothing about the old element's.
    return isUnrelated && place.next === UNKNOWN && place.given === undefined ? [] : changesAt(place);
  });
}

function changesInSet({ spec, old, next, given, shown, replacing }: DiffPlace): DrawnChange[] {
  const element = spec.element as Spec;
  const [olds, nexts] = [read(spec, old), read(spec, next)] as [Plain[], Plain[]];
  const gone = onlyIn(element, olds, nexts);
  const givenIndexes = pairElements(element, [nexts], given, grewFrom);
  const unclaimed = [...gone].map((index) => olds[index]);

  const changes = [...onlyIn(element, nexts, olds)].flatMap((index): DrawnChange[] => {
    const at = givenIndexes[index] ?? index;
    const paths = under(replacing, index);
    const replaces = paths.length > 0 && !takeEdited(element, unclaimed, nexts[index], paths);
    if (!gone.delete(at)) return [{ shown: [...shown, at], kind: "add", replaces }];
    return changesAt({
      spec: element,
      ...{ old: childAt(old, at), next: childAt(next, index), given: childAt(given, at) },
      ...{ shown: [...shown, at], replacing: replaces ? [[]] : [], isUnrelated: true },
    });
  });
  const replaces = replacing.some((path) => path.length === 0);
  for (const index of gone) changes.push({ shown: [...shown, index], kind: "delete", replaces });
  return changes;
}

/** The indexes of the elements that the other set lacks. */
function onlyIn(element: Spec, elements: Plain[], others: Plain[]): Set<number> {
  const seen = new Set(others.map((each) => keyOf(element, each)));
  const isNew = (index: number) => seen.size < seen.add(keyOf(element, elements[index])).size;
  return new Set([...elements.keys()].filter(isNew));
}

/**
 * To a plan, an edited set element is a new one, all of whose attributes change. It needs no replacement
 * if an element that goes agrees with it in each attribute that asks for one. That one is taken out of `gone`.
 */
function takeEdited(element: Spec, gone: Plain[], added: Plain, replacing: readonly Path[]): boolean {
  const names = new Set(replacing.map(([name]) => name));
  if (names.has(undefined)) return false;
  const members = childrenOf(element, added).filter(([name]) => names.has(name));
  const found = gone.findIndex((old) =>
    members.every(([name, spec, each]) => equal(spec, each, childAt(old, name))),
  );
  if (found >= 0) gone.splice(found, 1);
  return found >= 0;
}

function under(paths: readonly Path[], step: Step): Path[] {
  return paths.filter((path) => coversPath(path.slice(0, 1), [step])).map((path) => path.slice(1));
}
