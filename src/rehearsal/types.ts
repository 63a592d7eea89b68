/** What the target plugin would do to a resource. */
export type RehearsalOutcome = "same" | "update" | "replace" | "error" | "unknown";

export interface RehearsedResource {
  urn: string;
  type: string;
  /** With the state as it is stored, and as `migrate` would leave it. */
  stored: RehearsalOutcome;
  migrated: RehearsalOutcome;
  paths?: string[];
  message?: string;
}

/** The rehearsal of one stack. */
export interface Rehearsal {
  /** By the outcome once migrated. */
  counts: Record<RehearsalOutcome, number>;
  /** Those that are `same` both times are left out. */
  resources: RehearsedResource[];
  /** The providers whose plugins were asked. */
  providers?: string[];
}
