// The Plugin Framework's usual validators. No message quotes the value, which may be secret.

import type { Validator } from "../types";

/** Both ends are included. */
export interface Bounds {
  min?: number;
  max?: number;
}

type Primitive = string | number | boolean;

/** `demand` completes "It must …". */
function must<T>(demand: string, holds: (value: T) => boolean): Validator<T> {
  return {
    description: `It must ${demand}.`,
    validate: (value) => (holds(value) ? undefined : `must ${demand}`),
  };
}

function bounded<T>(verb: string, { min, max }: Bounds, unit: string, measure: (value: T) => number) {
  if ((min ?? max) === undefined || Number(min) > Number(max)) {
    throw new TypeError("expected bounds such as { min: 1, max: 10 }");
  }
  const range =
    max === undefined ? `at least ${min}` : min === undefined ? `at most ${max}` : `${min} to ${max}`;
  const demand = `${verb} ${range}${unit && ` ${unit}${(max ?? min) === 1 ? "" : "s"}`}`;
  return must<T>(
    demand,
    (value) => measure(value) >= (min ?? -Infinity) && measure(value) <= (max ?? Infinity),
  );
}

function listed(choices: readonly Primitive[]): string {
  return choices.map((each) => JSON.stringify(each)).join(", ");
}

// The twin in ../values.ts is not used, since dynamic providers store this one with all that it refers to.
function sortedMembers(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export const validate = {
  range: (bounds: Bounds) => bounded<number>("be", bounds, "", (value) => value),
  /** Counts Unicode code points. */
  length: (bounds: Bounds) => bounded<string>("have", bounds, "character", (text) => [...text].length),
  /** Of a list, set or map. */
  size: (bounds: Bounds) => bounded<object>("have", bounds, "element", (all) => Object.keys(all).length),
  /** `demand` completes "It must …", as in "be a DNS label". */
  matches: (pattern: RegExp, demand = `match ${String(pattern)}`) =>
    must<string>(demand, (text) => text.search(pattern) >= 0),
  oneOf: (...choices: Primitive[]) =>
    must<Primitive>(`be one of ${listed(choices)}`, (value) => choices.includes(value)),
  noneOf: (...choices: Primitive[]) =>
    must<Primitive>(`be none of ${listed(choices)}`, (value) => !choices.includes(value)),
  unique: () =>
    must<readonly unknown[]>(
      "not repeat an element",
      (list) => new Set(list.map((each) => JSON.stringify(each, sortedMembers))).size === list.length,
    ),
  /** Applies a validator to each key of a map. */
  keys: (validator: Validator<string>): Validator<object> => ({
    description: `For each key: ${validator.description}`,
    validate: (map) =>
      Promise.all(Object.keys(map).map((key) => Promise.resolve(validator.validate(key)))).then((answers) => {
        const wrong = answers.find((each) => each && each.length > 0);
        return typeof wrong === "string" ? `each key ${wrong}` : wrong;
      }),
  }),
  /** Passes if any of the validators does. */
  any: <T>(...validators: Validator<T>[]): Validator<T> => ({
    description: validators.map((each) => each.description).join(" Or: "),
    validate: (value) =>
      Promise.all(validators.map((each) => Promise.resolve(each.validate(value)))).then((answers) => {
        const texts = answers.map((each) =>
          typeof each === "string"
            ? each
            : (each ?? []).find(({ severity }) => severity === "error")?.summary,
        );
        return texts.every(Boolean) ? texts.join(", or ") : undefined;
      }),
  }),
};
