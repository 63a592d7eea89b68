// Gives an input its new key, with all that goes by the old one.

import type { Cure } from "../../judge/cure";
import { formatPath, parsePath } from "../../pulumi/property-paths";
import { pluralize, singularize } from "../../schema/plural";
import type { JsonValue } from "../../schema/types";
import { elementsOf, type Found, lookUp, optionValuesOf, originsOf, valuesOf } from "../finding/values";
import { isKey, keysOf, splitPath } from "../paths";
import { isMember, type Literal, textOf } from "../syntax/expressions";
import { capitalized, sdkPathOf } from "../syntax/sdk";
import { type Change, Obstacle } from "./change";
import { dictionariesIn, type Holder, type DeclaredInputs } from "./inputs";
import { presentOrigins, reshape, rewriteLiterals } from "./reshape";
import { renameClasses } from "./retype";
import { replacement } from "./text-edits";

type Rename = Extract<Cure, { edit: "rename" }>;

/** The resource options that name inputs. One that kept the old name would silently stop working. */
const OPTIONS_WITH_PATHS = ["ignoreChanges", "replaceOnChanges", "additionalSecretOutputs"];

/** The program sets neither the old key nor the new one. Another of its declarations may. */
export class NotSet extends Obstacle {}

export function rename(inputs: DeclaredInputs, cure: Rename): Change[] {
  const hasRival = inputs.siblings.some(
    ({ path, cure: other }) =>
      other?.edit === "rename" && other.to === cure.to && splitPath(path).key !== inputs.key,
  );
  const changes: Change[] = [];
  let isRenamed = false;
  for (const holder of inputs.holders()) {
    const olds = inputs.everywhere(holder);
    const [taken] = membersAt(inputs, holder, cure.to);
    isRenamed ||= taken !== undefined;
    for (const found of olds) {
      if (taken) throw new Obstacle("The program sets both the old input and the new one.", taken.member);
      if (hasRival) throw new Obstacle("Another input gets the same new name.", found.member);
      if (cure.to.includes(".")) changes.push(...move(inputs, holder, found, cure));
      else changes.push(...renameInPlace(inputs, found, cure));
    }
  }
  if (changes.length === 0 && !isRenamed)
    throw new NotSet("The program sets neither the old input nor the new one.");
  return [...changes, ...renameInOptions(inputs, cure)];
}

function membersAt(inputs: DeclaredInputs, holder: Holder, path: string): Found[] {
  const [key = "", ...rest] = path.split(".");
  const { found } = lookUp(holder.value, inputs.writer.spellingsOf(key), holder.trail);
  if (rest.length === 0) return found;
  return dictionariesIn(valuesOf(found)).flatMap((inner) => membersAt(inputs, inner, rest.join(".")));
}

function renameInPlace({ writer, key }: DeclaredInputs, found: Found, cure: Rename): Change[] {
  const { to, reshape: shape, values } = cure;
  const { member, trail } = found;
  const [usual] = writer.spellingsOf(to);
  const edits = writer.rekey(member, member.key === writer.spellingsOf(key)[0] ? usual : to);
  return [
    { at: member, edits, trail, alters: "keys" },
    ...(values ? rewriteLiterals(writer, presentOrigins(found), (old) => mapped(old, values)) : []),
    ...(shape && !values ? reshape(writer, found, shape, { isOld: true }) : []),
    ...renameNestedClasses(found, key, cure),
  ];
}

function mapped(literal: Literal, values: NonNullable<Rename["values"]>): JsonValue {
  const pair = values.find(([from]) => from === literal.value);
  if (!pair) throw new Obstacle("This value has no known counterpart under the new name.", literal);
  return pair[1];
}

/** Python names the class of a nested object after its key, and that of a list's elements after the singular. */
function renameNestedClasses(found: Found, from: string, { to, reshape: shape }: Rename): Change[] {
  if (pluralize(from) === to || pluralize(to) === from) return [];
  return valuesOf([found]).flatMap((origin) => {
    const wasList = origin.value.kind === "list";
    const isList = shape ? shape === "list" : wasList;
    const oldEnding = capitalized(wasList ? singularize(from) : from);
    const newEnding = capitalized(isList ? singularize(to) : to);
    return elementsOf(origin).flatMap((element) => {
      const path = element.call && sdkPathOf(element.call.callee);
      const stem = path?.at(-1)?.replace(/Args(Dict)?$/, "");
      if (!path || !stem) return [];
      if (!stem.endsWith(oldEnding))
        throw new Obstacle("The name of its class in the new SDK is not known.", element.call);
      return renameClasses(element, stem, path.with(-1, stem.slice(0, -oldEnding.length) + newEnding));
    });
  });
}

/** Moves a value into an object beside it, which is made if the program lacks it. */
function move(inputs: DeclaredInputs, holder: Holder, found: Found, cure: Rename): Change[] {
  const { writer } = inputs;
  const { member, trail } = found;
  const [parent = "", key = "", ...deeper] = cure.to.split(".");
  if (deeper.length > 0 || cure.reshape || cure.values || found.holder !== holder.value)
    throw new Obstacle("", member);
  const removal: Change = { at: member, edits: inputs.remove(holder.value, member), trail, alters: "keys" };
  const [inner, ...others] = membersAt(inputs, holder, parent).map((each) => each.member.value);
  if (inner) {
    const [target] = originsOf(inner);
    const isWrittenHere = target?.trail.length === 0 && others.length === 0 && inner.kind !== "choice";
    if (!isWrittenHere || target.value.kind !== "dictionary")
      throw new Obstacle("The object that it moves into is not written out here.", inner);
    return [removal, { ...removal, edits: writer.add(target.value, key, writer.sourceOf(member.value)) }];
  }
  // Inputs that move into the same object make it together, in the place of the first. Each gives the same edits.
  const moving = holder.value.entries.filter(isMember).flatMap((entry) => {
    const to = inputs.curesOf(entry).find((other) => other.edit === "rename")?.to;
    return to?.startsWith(`${parent}.`) ? [{ entry, name: to.slice(parent.length + 1) }] : [];
  });
  const object = writer.object(moving.map(({ entry, name }) => [name, writer.sourceOf(entry.value)]));
  const edits = moving.flatMap(({ entry }, index) =>
    index > 0
      ? inputs.remove(holder.value, entry)
      : [...writer.rekey(entry, writer.spellingsOf(parent)[0]), replacement(entry.value, object)],
  );
  return [{ ...removal, edits }];
}

function renameInOptions({ declaration, path, writer }: DeclaredInputs, cure: Rename): Change[] {
  const keys = keysOf(path);
  const spellings = OPTIONS_WITH_PATHS.flatMap((option) => writer.spellingsOf(option));
  const listed = optionValuesOf(declaration, spellings).flatMap((list) => elementsOf(list));
  return listed.flatMap((origin) => {
    const steps = parsePath(textOf(origin.value) ?? "");
    const written = [...steps.entries()].filter(([, step]) => isKey(step));
    const [at, last] = written[keys.length - 1] ?? [];
    const isSame = keys.every((key, index) => writer.spellingsOf(key).includes(String(written[index]?.[1])));
    if (at === undefined || !isSame) return [];
    const renamed = cure.to
      .split(".")
      .map((key) => (last === keys.at(-1) ? key : writer.spellingsOf(key)[0]));
    const below = steps.slice(at + 1);
    if (cure.reshape === "element") below.shift();
    if (cure.reshape === "list" && below.length > 0) below.unshift(0);
    const text = formatPath([...steps.slice(0, at), ...renamed, ...below]).replaceAll('["*"]', "[*]");
    return writer.rewrite(origin, text);
  });
}
