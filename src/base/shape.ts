// Checks that parsed JSON has the shape that its reader expects. Schemas are large and are checked whole
// before use, so no path and no message is built until something is wrong.

import { isRecord } from "./objects";
import { didYouMean } from "./spelling";

/** What is wrong, and the keys and indexes that lead to it. */
export class Problem {
  readonly steps: (string | number)[] = [];

  constructor(readonly cause: string) {}

  within(step: string | number): this {
    this.steps.unshift(step);
    return this;
  }
}

/** `depth` is handed down unchanged. A shape that holds itself adds to it, to limit its nesting. */
export type Shape = (value: unknown, depth: number) => Problem | undefined;

export function expect(what: string, holds: (value: unknown) => boolean): Shape {
  return (value) => (holds(value) ? undefined : new Problem(`expected ${what}`));
}

export const anything: Shape = () => undefined;
export const text = expect("a string", (value) => typeof value === "string");
export const number = expect("a number", (value) => typeof value === "number");
export const boolean = expect("a boolean", (value) => typeof value === "boolean");

export function oneOf(allowed: readonly unknown[]): Shape {
  return expect(`one of ${allowed.join(", ")}`, (value) => allowed.includes(value));
}

export function optional(shape: Shape): Shape {
  return (value, depth) => (value === undefined ? undefined : shape(value, depth));
}

export function nullable(shape: Shape): Shape {
  return (value, depth) => (value === null ? undefined : shape(value, depth));
}

export function listOf(shape: Shape): Shape {
  return (value, depth) => {
    if (!Array.isArray(value)) return new Problem("expected an array");
    for (let index = 0; index < value.length; index++) {
      const problem = shape(value[index], depth);
      if (problem) return problem.within(index);
    }
    return undefined;
  };
}

export function recordOf(shape: Shape): Shape {
  return (value, depth) => {
    if (!isRecord(value)) return new Problem("expected an object");
    for (const key of Object.keys(value)) {
      const problem = shape(value[key], depth);
      if (problem) return problem.within(key);
    }
    return undefined;
  };
}

/** An object that destale wrote. Other fields are let through, since a later release may add some. */
export function atLeast(shapes: Record<string, Shape>): Shape {
  const entries = Object.entries(shapes);
  return (value, depth) => {
    if (!isRecord(value)) return new Problem("expected an object");
    for (const [key, shape] of entries) {
      const problem = shape(value[key], depth);
      if (problem) return problem.within(key);
    }
    return undefined;
  };
}

/** An object that a person may have written. Any other field is an error, since it is probably misspelt. */
export function atMost<T>(shapes: Record<keyof T, Shape>, required: (keyof T & string)[]): Shape {
  const byKey = new Map<string, Shape>(Object.entries(shapes));
  return (value, depth) => {
    if (!isRecord(value)) return new Problem("expected an object");
    for (const key in value) {
      const shape = byKey.get(key);
      if (!shape) return new Problem(`unknown field${didYouMean(key, byKey.keys())}`).within(key);
      const problem = value[key] === undefined ? undefined : shape(value[key], depth);
      if (problem) return problem.within(key);
    }
    for (const key of required) if (value[key] === undefined) return new Problem("missing").within(key);
    return undefined;
  };
}
