// The edits of one member's value.

import type { Shape } from "../../judge/cure";
import type { JsonValue } from "../../schema/types";
import { elementsOf, type Found, type Origin, originsOf } from "../finding/values";
import { type Expression, isNothing, type Literal, rootOf, textOf } from "../syntax/expressions";
import { resourceTypeOf } from "../syntax/sdk";
import type { Tree } from "../syntax/tree";
import { type Change, Obstacle } from "./change";
import type { SourceWriter } from "./writer";

export function computed(value: Expression): Obstacle {
  return new Obstacle("The value is computed, or comes from outside this file.", value);
}

export function presentOrigins({ member, trail }: Found, ofElements = false): Origin[] {
  return originsOf(member.value, trail)
    .flatMap((origin) => (ofElements ? elementsOf(origin) : origin))
    .filter(({ value }) => !isNothing(value));
}

/** Each value must be a literal. `convert` gives the same value where there is nothing to do. */
export function rewriteLiterals(
  writer: SourceWriter,
  origins: Origin[],
  convert: (literal: Literal) => JsonValue,
): Change[] {
  return origins.flatMap(({ value, trail }) => {
    if (value.kind !== "literal") throw computed(value);
    const converted = convert(value);
    const alters = typeof converted === typeof value.value ? undefined : "shape";
    return converted === value.value ? [] : { ...writer.rewrite({ value, trail }, converted), alters };
  });
}

function typeOf(value: Expression): string | undefined {
  if (value.kind === "literal") return typeof value.value;
  if (value.kind === "template") return "string";
  return value.kind === "unknown" ? value.type : value.kind;
}

/** `isOld` says that the value surely has the former shape, as it does under a key that is gone. */
export function reshape(
  writer: SourceWriter,
  found: Found,
  to: Shape,
  { ofElements = false, isOld = false },
) {
  const { member, trail } = found;
  const origins = presentOrigins(found, ofElements);
  const mayBeMissing = originsOf(member.value, trail).some(({ value }) => isNothing(value));
  const isOutput = isOld && isOutputOfResource(member.value, writer.tree);
  const isWhole = !ofElements && !mayBeMissing;
  const atUse = (edits: Change["edits"]): Change[] => [{ at: member, edits, trail, alters: "keys" }];

  if (to === "list") {
    if (isWhole && isOutput) return atUse(writer.wrap(member.value));
    const single = origins.filter(({ value }) => value.kind !== "list");
    for (const { value } of single) {
      if (!typeOf(value)) throw computed(value);
      if (/^[[{]/.test(textOf(value) ?? "")) throw new Obstacle("The value is JSON in a text.", value);
      if (textOf(value)?.includes(","))
        throw new Obstacle("The text has commas, so it may be several elements.", value);
    }
    if (isWhole && single.length === origins.length && single.some((origin) => origin.trail !== trail)) {
      return atUse(writer.wrap(member.value));
    }
    return single.map(({ value, trail: way, call }): Change => {
      return { at: value, edits: writer.wrap(call ?? value), trail: way, alters: "shape" };
    });
  }
  if (to === "element") return origins.flatMap((origin) => unwrap(writer, origin, isOld));

  const isInline = origins.every((origin) => origin.value.kind === "literal" && origin.trail === trail);
  if (to === "string" && isWhole && !isInline && origins.every(({ value }) => typeOf(value) === "number")) {
    // The variable may have other uses, or a declared type, so it stays a number.
    const edits = writer.stringify(member.value);
    if (edits) return atUse(edits);
  }
  const others = origins.filter(({ value }) => typeOf(value) !== to);
  return rewriteLiterals(writer, others, (literal) => convertScalar(literal, to));
}

/** Such as `zone.id`, which is never undefined. */
function isOutputOfResource(value: Expression, { language }: Tree): boolean {
  if (value.kind !== "access") return false;
  const binding = rootOf(value)?.binding;
  if (language === "yaml") return !binding;
  const [made, ...others] = binding?.values ?? [];
  return made?.kind === "call" && others.length === 0 && !!resourceTypeOf(made.callee);
}

function unwrap(writer: SourceWriter, { value, trail }: Origin, isOld: boolean): Change[] {
  if (!typeOf(value)) throw computed(value);
  if (value.kind !== "list") return [];
  const [item, ...others] = value.items;
  if (value.form === "generated" || item?.kind === "element") throw computed(value);
  if (!item || others.length > 0) throw new Obstacle(`The list has ${value.items.length} elements.`, value);
  // Under the same key, a later run could not tell a computed element from a computed list.
  if (!isOld && originsOf(item).some((origin) => !typeOf(origin.value))) throw computed(item);
  return [{ at: value, edits: writer.unwrap(value, item), trail, alters: "shape" }];
}

function convertScalar(literal: Literal, to: "string" | "number" | "boolean"): JsonValue {
  const text = String(literal.value);
  const converted = to === "string" ? text : to === "number" ? Number(text) : text === "true";
  if (String(converted) !== text || Number.isNaN(converted))
    throw new Obstacle(`The value is not a ${to}.`, literal);
  return converted;
}
