// What is left to do about one hazard at one declaration. No changes means that its cause is gone. Where that cannot
// be told, or the edit is not safe, an Obstacle is thrown.

import { isDeepStrictEqual } from "node:util";
import type { JsonValue } from "../../schema/types";
import { originsOf, valuesOf } from "../finding/values";
import { splitPath } from "../paths";
import { type Expression, isMember, isNothing, type Literal } from "../syntax/expressions";
import type { ProgramHazard } from "../types";
import { type Change, Obstacle } from "./change";
import type { DeclaredInputs } from "./inputs";
import { rename } from "./rename";
import { computed, presentOrigins, reshape, rewriteLiterals } from "./reshape";
import { retype } from "./retype";

/** The kinds that end when the program no longer sets the input. */
const ENDED_BY_ABSENCE = ["input-removed", "value-refused"];

export function changesFor(inputs: DeclaredInputs, { cure, kind, type, path }: ProgramHazard): Change[] {
  const { writer } = inputs;
  const members = () => inputs.holders().flatMap((holder) => inputs.decided(holder).found);
  switch (cure?.edit) {
    case "retype":
      return retype(inputs, type, cure.to);
    case "rename":
      return rename(inputs, cure);
    case "reshape": {
      const ofElements = splitPath(path).indexes.length > 0;
      const isRenamed = inputs.siblings.some((other) => other.path === path && other.cure?.edit === "rename");
      return members().flatMap((found) => {
        const changes = reshape(writer, found, cure.to, { ofElements });
        const atUse = changes.find(({ at }) => at === found.member);
        if (atUse && !isRenamed) atUse.edits.unshift(...writer.rekey(found.member, found.member.key));
        return changes;
      });
    }
    case "respell": {
      const origins = members().flatMap((found) => presentOrigins(found, true));
      return rewriteLiterals(writer, origins, (old) => respelt(old, cure.allowed));
    }
    case "set":
      return set(inputs, cure.value, kind === "input-required");
    case "remove":
      return inputs
        .holders()
        .flatMap((holder) => inputs.everywhere(holder))
        .map(({ member, holder, trail }) => ({
          at: member,
          edits: inputs.remove(holder, member),
          trail,
          alters: "keys",
        }));
    case undefined:
      checkCuredByHand(inputs, kind);
      return [];
  }
}

/** Only a person can make the edit, but the source may show that one did. The obstacle then only gives the place. */
function checkCuredByHand(inputs: DeclaredInputs, kind: string): void {
  if (inputs.path === "") throw new Obstacle("");
  if (kind === "input-required") {
    for (const holder of inputs.holders()) {
      const { found, always } = inputs.decided(holder);
      if (!always || valuesOf(found).some(({ value }) => isNothing(value))) throw new Obstacle("");
    }
  } else {
    const [found] = inputs.holders().flatMap((holder) => inputs.everywhere(holder));
    if (found || !ENDED_BY_ABSENCE.includes(kind)) throw new Obstacle("", found?.member);
  }
}

function respelt(literal: Literal, allowed: readonly string[]): JsonValue {
  const text = String(literal.value);
  if (allowed.includes(text)) return literal.value;
  const [twin, ...others] = allowed.filter((each) => each.toLowerCase() === text.toLowerCase());
  if (twin === undefined || others.length > 0)
    throw new Obstacle("No allowed value differs from it only in case.", literal);
  return twin;
}

function set(inputs: DeclaredInputs, wanted: JsonValue, takesAny: boolean): Change[] {
  const { writer, key } = inputs;
  const holders = inputs.holders(true);
  if (holders.length === 0) throw new Obstacle("The program does not have the object that it belongs in.");
  const changes: Change[] = [];
  const different: Expression[] = [];
  for (const holder of holders) {
    const { found, always } = inputs.decided(holder);
    const values = valuesOf(found).map(({ value }) => value);
    if (found.length === 0) {
      const edits = writer.add(inputs.withoutLeaving(holder.value), key, writer.literal(wanted));
      changes.push({ at: holder.value, edits, trail: holder.trail, alters: "keys" });
    } else if (!always || values.some(isNothing)) {
      throw new Obstacle("The program sets it only under a condition.", found[0]?.member);
    } else if (!takesAny) {
      const other = values.find((value) => !isDeepStrictEqual(constantOf(value), wanted));
      if (other) different.push(other);
    }
  }
  // Among the elements of a set, some may have had a value of their own all along.
  const [other] = different;
  if (!other || different.length < holders.length) return changes;
  throw constantOf(other) === undefined
    ? computed(other)
    : new Obstacle("The program sets another value.", other);
}

function constantOf(expression: Expression): unknown {
  const [origin, ...others] = originsOf(expression);
  const value = others.length === 0 ? origin?.value : undefined;
  if (value?.kind === "list") return value.items.map(constantOf);
  if (value?.kind === "dictionary" && value.entries.every(isMember)) {
    return Object.fromEntries(value.entries.map((member) => [member.key, constantOf(member.value)]));
  }
  return value?.kind === "literal" ? value.value : undefined;
}
