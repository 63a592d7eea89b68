// Hazards, the risks of strips and a rehearsal's outcomes all reach the reports as concerns. Every
// form of the report, each stack's to-do list and its answer follow from them.

import type { Answer } from "./answer";

/** In the order in which a report has them. */
export const CHAPTERS = ["Hazards", "Rehearsal", "Risks"] as const;

/** A kind of concern. Topics are constants: they are told apart by identity. */
export interface Topic {
  chapter: (typeof CHAPTERS)[number];
  title: string;
  /** What to do about all of them. Backticks mark code, here and in `detail`. */
  advice?: string;
  /** The best answer that a stack with such a concern can have. `ready` holds no stack back. */
  answer: Answer;
  /** It may not come to pass, so it stands after the certain topics of its answer. */
  possible?: true;
}

/** Something about one resource that a person should know before the upgrade. */
export interface Concern {
  topic: Topic;
  urn: string;
  /** Empty to group one attribute across types. */
  type: string;
  /** Both are empty when the concern is the whole resource's. `attribute` has no indexes. */
  path: string;
  attribute: string;
  /** Concerns are grouped by topic, type, attribute and this. */
  detail?: string;
}
