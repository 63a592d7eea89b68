import type { Trail } from "../finding/values";
import type { Expression, Span } from "../syntax/expressions";
import type { TextEdit } from "./text-edits";

/** A reference to a class of the SDK, and the path of the class that takes its place. */
export interface Relocation {
  reference: Expression;
  to: string[];
}

/** One step of a cure, in one file. */
export interface Change {
  at: Span;
  edits: TextEdit[];
  relocation?: Relocation;
  /** The variables through which the edit is reached. Whatever else uses them is changed too. */
  trail: Trail;
  /** Whether the edit changes the type of what it edits: its keys, its whole shape, or neither. */
  alters?: "keys" | "shape";
}

/** Why an edit is left to a person. The message is a sentence, and quotes no value. */
export class Obstacle extends Error {
  constructor(
    message: string,
    readonly at?: Span,
  ) {
    super(message);
  }
}
