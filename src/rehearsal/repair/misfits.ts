// Finds the stored values whose shape the target version no longer has, and the edit that would make each fit.
// These are only proposals: prove.ts asks the plugin.

import { isRecord } from "../../base/objects";
import type { Path } from "../../pulumi/property-paths";
import { DEFAULTS_KEY, DELTA_KEY, holds, isSecret, isSigned } from "../../pulumi/special-values";
import { isFlattened, isSequence } from "../../schema/names";
import { resolveResource } from "../../schema/resolve";
import type { Attributes, AttributeSchema } from "../../schema/types";
import type { Resource } from "../state/resources";
import type { Repair } from "../types";

export interface Misfit {
  in: Repair["in"];
  steps: Path;
  kind: Repair["kind"];
}

export function misfitsOf({ inputs, outputs }: Resource, attributes: Attributes): Misfit[] {
  const found = (side: Repair["in"], values: Record<string, unknown>): Misfit[] =>
    inBlock(values, attributes, [], side).map((edit) => ({ in: side, ...edit }));
  return [...found("inputs", inputs), ...(DELTA_KEY in outputs ? [] : found("outputs", outputs))];
}

type Fix = Omit<Misfit, "in">;

function inBlock(
  block: Record<string, unknown>,
  attributes: Attributes,
  steps: Path,
  side: Repair["in"],
): Fix[] {
  const named = resolveResource(attributes, false);
  return Object.entries(block).flatMap(([name, value]): Fix[] => {
    const attribute = (named.attributes.get(name) ?? named.aliases.get(name))?.schema;
    if (!attribute || attribute.removed) return [];
    const at = [...steps, name];
    const edits = fit(value, isFlattened(attribute) ? elementOf(attribute) : attribute, at, side);
    if (edits) return edits;
    if (isEmpty(value)) return [{ steps: at, kind: "drop-empty" }];
    // Only the provider can bring a value back, so it must be one that it computes.
    const isReadAgain =
      side === "outputs" && attribute.computed && !attribute.sensitive && !holds(value, isSecret);
    return isReadAgain ? [{ steps: at, kind: "drop-output" }] : [];
  });
}

/** The edits that make a value fit and lose nothing, or `undefined` if there are none such. */
function fit(value: unknown, wanted: AttributeSchema, steps: Path, side: Repair["in"]): Fix[] | undefined {
  // What lies in a secret cannot be edited in place.
  if (value === null || wanted.type === "dynamic" || isSigned(value)) return [];
  const edited = (kind: Repair["kind"], further: Fix[] | undefined): Fix[] | undefined =>
    further && [{ steps, kind }, ...further];

  if (isSequence(wanted)) {
    const element = elementOf(wanted);
    if (Array.isArray(value))
      return all(value.map((each, index) => fit(each, element, [...steps, index], side)));
    return value === "" ? undefined : edited("element-to-list", fit(value, element, steps, side));
  }
  if (Array.isArray(value)) {
    return value.length === 1
      ? edited("list-to-element", fit(value[0], wanted, [...steps, 0], side))
      : undefined;
  }
  if (wanted.type === "object" || wanted.type === "map") {
    if (!isRecord(value)) return undefined;
    if (wanted.type === "object") return inBlock(value, wanted.attributes ?? {}, steps, side);
    const entries = Object.entries(value).filter(([key]) => key !== DEFAULTS_KEY);
    return all(entries.map(([key, each]) => fit(each, elementOf(wanted), [...steps, key], side)));
  }
  if (isRecord(value)) return undefined;
  const type = wanted.type === "string" ? "string" : wanted.type === "bool" ? "boolean" : "number";
  if (typeof value === type) return [];
  if (type === "string") return edited("to-string", []);
  return typeof value === "string" && spells(value, wanted) ? edited("from-string", []) : undefined;
}

/** Whether a string is exactly how its number or boolean is written, so that `"007"` and `"1e3"` are not. */
function spells(text: string, { type }: AttributeSchema): boolean {
  if (type === "bool") return text === "true" || text === "false";
  const number = Number(text);
  return String(number) === text && (type === "int" ? Number.isSafeInteger(number) : Number.isFinite(number));
}

function elementOf({ attributes, element }: AttributeSchema): AttributeSchema {
  return attributes ? { type: "object", attributes } : (element ?? { type: "dynamic" });
}

function all(parts: (Fix[] | undefined)[]): Fix[] | undefined {
  return parts.includes(undefined) ? undefined : parts.flatMap((edits) => edits ?? []);
}

function isEmpty(value: unknown): boolean {
  return value === "" || (Array.isArray(value) && value.length === 0);
}
