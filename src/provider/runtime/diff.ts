// Pulumi's detailed diff of a prior state and a planned one.
//
// The CLI looks each path up in the old outputs and in the new inputs, and draws what it finds there.
// So a set element that goes is named by its index in the outputs, and one that comes by its index in
// the inputs. Paths go down to single values, or the CLI would draw `__defaults` among the changes.

import { own } from "../../base/objects";
import type { PropertyDiff } from "../../engine/types";
import { grewFrom, pairElements } from "../../planning/pairing";
import { read } from "../../planning/read";
import type { Spec } from "../../planning/spec";
import { childAt, childrenOf, equal, isNull, keyOf, type Path, type Step } from "../../planning/values";
import { isSecret, UNKNOWN, type Values } from "../../pulumi/special-values";
import { coversPath, formatPath, parsePath } from "../../pulumi/property-paths";

export interface StateDiff {
  detailedDiff: Record<string, PropertyDiff>;
  /** Top-level keys. */
  diffs: string[];
  replaces: string[];
}

/** One place in the two states, which are in wire form so that a secret map's keys stay hidden. */
interface Place {
  spec: Spec;
  old: unknown;
  next: unknown;
  /** The new inputs here, as plain values in the program's own order. */
  given: unknown;
  /** The path as the CLI needs it. It differs from the plan's own in the indexes of set elements. */
  shown: Path;
  /** What is left of each path that requires a replacement and leads here. */
  replacing: readonly Path[];
  /** The old and new values are different elements of a set, which only share an index. */
  isUnrelated?: boolean;
}

interface Change {
  shown: Path;
  kind: "add" | "delete" | "update";
  replaces: boolean;
}

/** A path in `replacing` replaces only if something at, above or under it has changed. `""` is all. */
export function diffStates(
  root: Spec,
  old: Values,
  next: Values,
  given: unknown,
  replacing: readonly string[],
): StateDiff {
  const changes = changesAt({ spec: root, old, next, given, shown: [], replacing: replacing.map(parsePath) });
  const keysOf = (some: Change[]) => [...new Set(some.map(({ shown }) => String(shown[0])))];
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

/** Adds the top-level keys that change only in how they are stored. */
export function withRewritten(
  diff: StateDiff,
  keys: readonly string[],
  olds: Values,
  news: Values,
): StateDiff {
  const added = keys.filter((key) => !diff.diffs.includes(key));
  const entries = added.map((key): [string, PropertyDiff] => [
    formatPath([key]),
    { kind: kindOf(own(olds, key) == null, own(news, key) == null), inputDiff: false },
  ]);
  return {
    ...diff,
    diffs: [...diff.diffs, ...added],
    detailedDiff: { ...diff.detailedDiff, ...Object.fromEntries(entries) },
  };
}

function kindOf(wasNull: boolean, becomesNull: boolean): Change["kind"] {
  return wasNull ? "add" : becomesNull ? "delete" : "update";
}

function changesAt(place: Place): Change[] {
  const { spec, old, next, shown, replacing } = place;
  if (equal(spec, read(spec, old), read(spec, next))) return [];
  const isOpen = (value: unknown) => !isNull(spec, value) && value !== UNKNOWN && !isSecret(value);
  const inner =
    !isOpen(old) || !isOpen(next) ? [] : spec.kind === "set" ? changesInSet(place) : changesInside(place);
  const kind = kindOf(isNull(spec, old), isNull(spec, next));
  return inner.length > 0 ? inner : [{ shown, kind, replaces: replacing.length > 0 }];
}

function changesInside({ spec, old, next, given, shown, replacing, isUnrelated }: Place): Change[] {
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

function changesInSet({ spec, old, next, given, shown, replacing }: Place): Change[] {
  const element = spec.element as Spec;
  const [olds, nexts] = [read(spec, old), read(spec, next)] as [unknown[], unknown[]];
  const gone = onlyIn(element, olds, nexts);
  const givenIndexes = pairElements(element, [nexts], given, grewFrom);
  const unclaimed = [...gone].map((index) => olds[index]);

  const changes = [...onlyIn(element, nexts, olds)].flatMap((index): Change[] => {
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
  const deletions = [...gone].map((index): Change => ({
    shown: [...shown, index],
    kind: "delete",
    replaces,
  }));
  return [...changes, ...deletions];
}

/** The indexes of the elements that the other set lacks. */
function onlyIn(element: Spec, elements: unknown[], others: unknown[]): Set<number> {
  const seen = new Set(others.map((each) => keyOf(element, each)));
  const isNew = (index: number) => seen.size < seen.add(keyOf(element, elements[index])).size;
  return new Set([...elements.keys()].filter(isNew));
}

/**
 * To a plan, an edited set element is a new one, all of whose attributes change. It needs no replacement
 * if an element that goes agrees with it in each attribute that asks for one. That one is taken out of `gone`.
 */
function takeEdited(element: Spec, gone: unknown[], added: unknown, replacing: readonly Path[]): boolean {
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
