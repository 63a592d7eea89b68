// Learns which values a provider's validation accepts, from what it says about values that it does not.
// Each attribute gets a wrong value of its own, so that one call asks about all of them.

import { isSequence, pulumiPath } from "../schema/names";
import { isOutputOnly } from "../schema/resolve";
import { propertyAt } from "../schema/target";
import type { AllowedValues, Attributes, AttributeSchema, PulumiType } from "../schema/types";
import { MARK, MARK_NUMBER } from "./mark";
import { attributeAt, MAX_FIELDS } from "./survey";

/** The values of a made-up configuration. A block that is a key here has one element, and all else is left out. */
export type Given = ReadonlyMap<AttributeSchema, unknown>;
/** The provider's errors for a configuration. */
type Validate = (given: Given) => Promise<string[]>;

interface InputPlace {
  /** Terraform's names, joined by dots. */
  path: string;
  schema: AttributeSchema;
}

/** A validator is not run on an attribute that breaks one of these rules, nor on any inside it. */
const CONFLICT = /"([\w.]+)": (?:conflicts with|only one of)/;
const NO_VALIDATOR = /conflicts with|one of `|all of `|is required|Attribute Combination|deprecated/i;
const LIST = /(?:to be one of|must be one of:|Valid Values:) \[(.*)\](?:, got|$)/;
const RANGE = /(?:in the range \(|must be between )(-?[\d.]+)(?: - | and )(-?[\d.]+)/;

/** A long list is printed by a library that would have shown a value with a space among its first ones. */
const MOST_CONFIRMED = 12;
const MOST_CONFLICTS = 60;

/** By Terraform's path. */
export async function learnAllowedValues(
  attributes: Attributes,
  validate: Validate,
): Promise<Record<string, AllowedValues>> {
  const places = placesIn(attributes);
  const learnt: Record<string, AllowedValues> = {};
  const retried = new Set<string>();
  const questions = [{ about: "", without: [] as string[] }];
  for (const { about, without } of questions) {
    const present = places.filter(({ path }) => !without.some((outer) => isWithin(path, outer)));
    const given = new Map(present.map((place, index) => [place.schema, wrongValue(place, index)]));
    const complaints = await validate(given);
    const found = new Map<InputPlace, LearntValues>();
    for (const [index, place] of present.entries()) {
      if (about && !isWithin(place.path, about)) continue;
      const finding = findingIn(complaintsAbout(place, index, complaints), place);
      if (finding) found.set(place, finding);
    }
    await confirm(found, given, validate);
    for (const [{ path }, { allowed }] of found) learnt[path] = allowed;

    const conflicts = complaints.flatMap((each) => CONFLICT.exec(each)?.[1]?.replace(/\.\d+/g, "") ?? []);
    for (const path of conflicts) {
      if (retried.has(path) || retried.size >= MOST_CONFLICTS || (about && !isWithin(path, about))) continue;
      retried.add(path);
      questions.push({ about: path, without: [...without, ...conflicts.filter((other) => other !== path)] });
    }
  }
  return learnt;
}

/** Gives a type what was learnt, under Pulumi's paths. */
export function addAllowedValues(
  type: PulumiType,
  attributes: Attributes,
  learnt: Record<string, AllowedValues>,
): void {
  const entries = Object.entries(learnt).flatMap(([terraformPath, allowed]) => {
    const path = pulumiPath(terraformPath, attributes) ?? "";
    const declared = propertyAt(type, "inputs", path.split("."));
    const held = typeof declared === "object" && "list" in declared ? declared.list : declared;
    // Pulumi shows some strings as booleans or numbers.
    if (held !== (typeof allowed.oneOf?.[0] === "string" ? "string" : "number")) return [];
    const filled = attributeAt(attributes, terraformPath.split("."))?.default;
    const value = typeof filled === "object" && Number(filled.value);
    // The bridge validates the defaults that it fills in, so Pulumi has to patch a validator that refuses one.
    const { min = -Infinity, max = Infinity } = allowed;
    return value && (value < min || value > max) ? [] : [[path, allowed] as const];
  });
  if (entries.length > 0) type.allowedValues = { ...type.allowedValues, ...Object.fromEntries(entries) };
}

function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`);
}

/** The outermost inputs, up to the size at which a probe stops. */
function placesIn(attributes: Attributes): InputPlace[] {
  const inside = (block: Attributes, prefix: string): InputPlace[] =>
    Object.entries(block)
      .filter(([, schema]) => !isOutputOnly(schema) && !schema.removed)
      .map(([name, schema]) => ({ path: prefix + name, schema }));
  const places = inside(attributes, "");
  for (const { path, schema } of places) {
    if (schema.attributes && places.length < MAX_FIELDS)
      places.push(...inside(schema.attributes, `${path}.`));
  }
  return places;
}

function scalarOf({ schema }: InputPlace): string {
  return (isSequence(schema) ? (schema.element ?? schema) : schema).type;
}

/** No validator's own numbers look like these. They are below a million, where Go starts to print exponents. */
const markOf = (index: number): number => 900_000 + MARK_NUMBER + index;
const MARKS = /\b90\d{4}\b/g;

function wrongValue(place: InputPlace, index: number): unknown {
  const type = scalarOf(place);
  if (type === "string") return held(place, `${MARK}-${markOf(index)}`);
  if (type === "int" || type === "float") return held(place, markOf(index));
  return type === "bool" ? held(place, true) : null;
}

function held({ schema }: InputPlace, value: unknown): unknown {
  return isSequence(schema) ? [value] : value;
}

function complaintsAbout({ path }: InputPlace, index: number, complaints: readonly string[]): string[] {
  const mark = String(markOf(index));
  const name = path.slice(path.lastIndexOf(".") + 1);
  const namesIt = (text: string): boolean =>
    text.includes(name) && !text.match(MARKS) && !NO_VALIDATOR.test(text) && text.split(/\W+/).includes(name);
  // The Framework names an element of a set by all of its values, so there only the echo tells which is meant.
  const showsIt = (text: string): boolean =>
    text.includes(mark) &&
    (text.match(MARKS)?.every((each) => each === mark) ||
      quotes(text, mark) ||
      quotes(text, `${MARK}-${mark}`));
  return [...new Set(complaints.filter((text) => showsIt(text) || namesIt(text)))];
}

interface LearntValues {
  allowed: AllowedValues;
  /** Its values were printed without quotes, so one with a space in it has been taken for two. */
  isBare?: boolean;
}

/** A validator that accepts any of several forms complains once for each, and then no list is the whole truth. */
function findingIn([complaint, ...others]: readonly string[], place: InputPlace): LearntValues | undefined {
  if (complaint === undefined || others.length > 0) return undefined;
  const isText = scalarOf(place) === "string";
  const list = LIST.exec(complaint)?.[1];
  if (list !== undefined) {
    const quoted = list.match(/"(?:[^"\\]|\\["\\])*"/g)?.map((each) => JSON.parse(each) as string);
    const values = [...new Set(quoted ?? list.split(" "))].filter((each) => each !== "");
    if (values.length === 0 || !(isText || values.map(Number).every(Number.isFinite))) return undefined;
    return { allowed: { oneOf: isText ? values : values.map(Number) }, isBare: isText && !quoted };
  }
  const [, min, max] = (!isText && RANGE.exec(complaint)) || [];
  return max === undefined ? undefined : { allowed: { min: Number(min), max: Number(max) } };
}

/** Asks whether each list takes another case, and withdraws one that refuses what seemed to be in it. */
async function confirm(
  found: Map<InputPlace, LearntValues>,
  given: Given,
  validate: Validate,
): Promise<void> {
  async function refusing(
    valueOf: (finding: LearntValues) => string | undefined,
  ): Promise<Map<InputPlace, boolean>> {
    const asked = [...found].flatMap(([place, finding]) => {
      const value = valueOf(finding);
      return value === undefined ? [] : [{ place, value }];
    });
    if (asked.length === 0) return new Map();
    const values = asked.map(({ place, value }) => [place.schema, held(place, value)] as const);
    const complaints = (await validate(new Map([...given, ...values]))).filter((each) => LIST.test(each));
    const isRefused = (value: string): boolean => complaints.some((each) => quotes(each, value));
    return new Map(asked.map(({ place, value }) => [place, isRefused(value)]));
  }

  // Two attributes with one value may differ in their answer, so each is told by a case of its own.
  const taken = new Set<string>();
  for (const [place, isRefused] of await refusing(({ allowed }) => inAnotherCase(allowed, taken))) {
    const finding = found.get(place);
    if (finding && !isRefused) finding.allowed.ignoreCase = true;
  }
  for (let index = 0; index < MOST_CONFIRMED; index++) {
    const answers = await refusing(({ allowed, isBare }) =>
      isBare ? allowed.oneOf?.[index]?.toString() : undefined,
    );
    for (const [place, isRefused] of answers) if (isRefused) found.delete(place);
  }
}

function quotes(complaint: string, value: string): boolean {
  const echoes = [
    `got ${value}`,
    `got "${value}"`,
    `got: ${value}`,
    `got: "${value}"`,
    `Given Value: ${value} `,
  ];
  return echoes.some((echo) =>
    complaint
      .split(echo)
      .slice(1)
      .some((rest) => !/^\w/.test(rest) || echo.endsWith(" ")),
  );
}

/** An allowed value with the case of some letters turned, which is neither allowed as it stands nor taken. */
function inAnotherCase({ oneOf = [] }: AllowedValues, taken: Set<string>): string | undefined {
  const turned = (letter: string): string =>
    letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
  const candidates = oneOf.flatMap((value) =>
    [1, 2, 3, 4, 5, 6, 7].map((bits) =>
      String(value).replace(/[a-z]/gi, (letter, at: number) =>
        (bits >> (at % 3)) & 1 ? turned(letter) : letter,
      ),
    ),
  );
  const wrong = candidates.filter((each) => !oneOf.some((value) => String(value) === each));
  const chosen = wrong.find((each) => !taken.has(each)) ?? wrong[0];
  if (chosen !== undefined) taken.add(chosen);
  return chosen;
}
