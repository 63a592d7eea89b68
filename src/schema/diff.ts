// What an upgrade does to a provider's defaults. diff-breaks.ts has the rest.

import { isDeepStrictEqual } from "node:util";
import { usage } from "../base/errors";
import { own } from "../base/objects";
import { type Breaks, breaksBetween } from "./diff-breaks";
import { pulumiName } from "./names";
import { isRetired, declaredDefault, isOutputOnly } from "./resolve";
import type { Attributes, AttributeSchema, JsonValue, Schema } from "./types";
import { type Follow, follower } from "./upgraded-paths";

/** `bridge` is a default of Pulumi's own, and `absent` says that there is no such attribute. */
export type DefaultState = { value: JsonValue } | "func" | "bridge" | "none" | "unknown" | "absent";

export interface DefaultChange {
  /**
   * `deprecated`: Check no longer records the attribute's default, whatever that is now.
   * `uncertain`: there was a default, and the new schema does not say whether there still is.
   */
  change: "removed" | "deprecated" | "changed" | "added" | "uncertain";
  type: string;
  /** As in a finding: Pulumi's names, without indexes. */
  attribute: string;
  terraformName?: string;
  terraformPath: string;
  from: DefaultState;
  to: DefaultState;
  /** Whether a change to this value replaces the resource. */
  replaces: "yes" | "no" | "unknown";
  /** The upgrade replaces the resource unless the program sets the old value. */
  replacesRegardless?: true;
  evidence?: string;
  advice?: string;
}

export interface SchemaDiff extends Breaks {
  format: 1;
  provider: string;
  from: string | null;
  to: string | null;
  changes: DefaultChange[];
}

/** `changes` covers the resource types that both schemas have. */
export function diffSchemas(old: Schema, next: Schema): SchemaDiff {
  const { provider } = next;
  if (old.provider !== provider) {
    throw usage(`the schemas are for different providers: ${old.provider} and ${provider}`);
  }
  const changes: DefaultChange[] = [];
  const complete = next.complete ?? false;
  for (const type of Object.keys(next.resources).sort()) {
    const [before, after] = [own(old.resources, type), own(next.resources, type)];
    if (!before || !after) continue;
    const { terraformName } = after;
    const top: BlockPlace = { follow: follower(before, after), complete, names: [], oldNames: [], path: [] };
    for (const change of changesIn(before.attributes, after.attributes, top))
      changes.push({ type, ...(terraformName && { terraformName }), ...change });
  }
  const [from, to] = [old.version ?? null, next.version ?? null];
  return { format: 1, provider, from, to, changes, ...breaksBetween(old, next) };
}

type Replaces = DefaultChange["replaces"];

interface BlockPlace {
  follow: Follow;
  /** Whether the new schema is complete. */
  complete: boolean;
  /** The way to it: by Pulumi's new names, by its old ones, and by Terraform's. */
  names: string[];
  oldNames: string[];
  path: string[];
  /** What the sets around it say: an edited element is a new one, so each of its attributes changes. */
  inSet?: Replaces;
  /** The block itself is gone. */
  gone?: boolean;
}

function* changesIn(
  before: Attributes,
  after: Attributes,
  outer: BlockPlace,
): Generator<Omit<DefaultChange, "type">> {
  const { follow, complete } = outer;
  const olds = byNewKey(before, after, outer);
  for (const key of [...new Set([...olds.keys(), ...Object.keys(after)])].sort()) {
    const { old, oldName = "" } = olds.get(key) ?? {};
    const next = own(after, key);
    const names = [...outer.names, next ? pulumiName(key, next, after) : oldName];
    const [oldNames, path] = [
      [...outer.oldNames, oldName],
      [...outer.path, key],
    ];
    const gone = Boolean(outer.gone) || (next ? Boolean(next.removed) : complete);
    const from = !old || old.removed ? "absent" : stateOf(old, true);
    const to = gone ? "absent" : stateOf(next, complete);
    const isRetiring = Boolean(old && next && !isRetired(old) && isRetired(next));
    const change = changeOf(from, to, isRetiring);
    // The SDK reads an unset value as its zero, so dropping a default of zero changes nothing.
    const wasZero = typeof from === "object" && !from.value;
    if (change) {
      yield {
        // What the provider's own code makes of the old default cannot be seen from here.
        change: isDefault(from) && follow(oldNames).converted ? "uncertain" : change,
        attribute: names.join("."),
        terraformPath: path.join("."),
        from,
        to,
        replaces: worst([outer.inSet, gone ? "no" : replaces(next, complete)]),
        ...(to === "none" && !wasZero && next?.forceNew && !next.computed && { replacesRegardless: true }),
        ...(next?.evidence && { evidence: next.evidence }),
        ...(next?.advice && { advice: next.advice }),
      };
    }

    // A new block is in no existing program, so its defaults change nothing.
    const [inner, innerNext] = [blockInside(old), blockInside(next)];
    if (!inner || !(innerNext ?? gone)) continue;
    const inSet = next?.type === "set" ? worst([outer.inSet, anyReplaces(innerNext, complete)]) : outer.inSet;
    yield* changesIn(inner, innerNext ?? {}, { ...outer, names, oldNames, path, inSet, gone });
  }
}

/** The old attributes, each under the Terraform name that it has after any rename. */
function byNewKey(before: Attributes, after: Attributes, { follow, oldNames }: BlockPlace) {
  const keyOf = (name: string | undefined) =>
    Object.entries(after).find(([key, next]) => pulumiName(key, next, after) === name)?.[0];
  const entries = Object.entries(before).map(([key, old]) => {
    const oldName = pulumiName(key, old, before);
    const name = follow([...oldNames, oldName]).path.at(-1);
    return [name === oldName ? key : (keyOf(name) ?? key), { old, oldName }] as const;
  });
  return new Map(entries);
}

function replaces(attribute: AttributeSchema | undefined, complete: boolean): Replaces {
  if (attribute?.forceNew) return "yes";
  if (attribute?.removed || (attribute && isOutputOnly(attribute))) return "no";
  return attribute?.forceNew === false || complete ? "no" : "unknown";
}

function anyReplaces(attributes: Attributes | undefined, complete: boolean): Replaces {
  const all = Object.values(attributes ?? {});
  return worst(all.flatMap((each) => [replaces(each, complete), anyReplaces(blockInside(each), complete)]));
}

function stateOf(attribute: AttributeSchema | undefined, complete: boolean): DefaultState {
  if (!attribute) return "unknown";
  return attribute.bridgeDefault ? "bridge" : declaredDefault(attribute, complete);
}

function changeOf(
  from: DefaultState,
  to: DefaultState,
  isRetiring: boolean,
): DefaultChange["change"] | undefined {
  if (!isDefault(from)) return isDefault(to) ? "added" : undefined;
  if (to === "none" || to === "absent") return "removed";
  if (isRetiring) return "deprecated";
  if (to === "unknown") return "uncertain";
  const same =
    typeof from === "object" && typeof to === "object" ? isSameDefault(from.value, to.value) : from === to;
  return same ? undefined : "changed";
}

function isDefault(state: DefaultState): boolean {
  return typeof state === "object" || state === "func" || state === "bridge";
}

function worst(answers: (Replaces | undefined)[]): Replaces {
  return answers.includes("yes") ? "yes" : answers.includes("unknown") ? "unknown" : "no";
}

/** `1` and `"1"` are one default, on an attribute whose type changed. */
export function isSameDefault(a: JsonValue, b: JsonValue): boolean {
  return typeof a === "object" || typeof b === "object" ? isDeepStrictEqual(a, b) : String(a) === String(b);
}

function blockInside(attribute: AttributeSchema | undefined): Attributes | undefined {
  return attribute && (attribute.attributes ?? blockInside(attribute.element));
}
