// What a program is asked for, and what it needs.

import { CODES } from "../judge/codes";
import type { Issue } from "../judge/issue";

export interface RecordedResource {
  urn: string;
  /** Where the last deployment made it, relative to the project. Lines have moved since, so it is only a hint. */
  source?: { file: string; line: number };
}

/** `owner` is the component package that made the resource. */
export function hazardOf(issue: Issue) {
  const { urn, source, owner, cause } = issue;
  const { type, path, code, detail, hazard } = cause;
  const { title, advice: usual } = CODES[code];
  const advice = hazard && detail ? detail : [`${title}.`, detail, usual].filter(Boolean).join(" ");
  return { issue, urn, source, owner, type, path, kind: hazard?.kind ?? code, advice, cure: hazard?.cure };
}

export type ProgramHazard = ReturnType<typeof hazardOf>;

export interface ProgramStack {
  project: string;
  stack: string;
  hazards: readonly ProgramHazard[];
  /** All its resources in scope, with or without a hazard, since one line of a program can make many. */
  resources: readonly RecordedResource[];
}

/** The provider version that the programs move to. */
export interface TargetRelease {
  provider: string;
  /** The release to write into a program. */
  version: string;
  /** The oldest release that a program may keep. It is `7.0.0` where only the major version was asked for. */
  least: string;
}

/** A line of a file. The path is absolute. */
export interface Place {
  path: string;
  line: number;
}

/** One thing that a program needs. */
export interface ProgramTask {
  /** `done`: the source has it already. `edited`: the planned edits do it. `manual`: a person must. */
  status: "done" | "edited" | "manual";
  place?: Place;
  /** What to do, in the spelling of the program's language. */
  instruction: string;
  /** Why it is `manual`, unless the instruction says so. */
  obstacle?: string;
}
