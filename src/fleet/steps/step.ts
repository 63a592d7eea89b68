import type { Migration } from "../../engine/migration";
import type { Visit } from "../visit";

/** A state with edits that are decided and not yet written. It lasts as long as its visit has the core. */
export type Draft = Pick<Migration, "result" | "changesAnything" | "checkWritable" | "output">;

/**
 * One part of deciding a state's edits. Every mode runs the same steps, so a scan shows what a migration
 * writes. A step calls off strips with `migration.keep`, or returns a draft of its own with further edits.
 */
export interface Step {
  revise(draft: Draft, migration: Migration, visit: Visit): Draft | Promise<Draft>;
  close?(): Promise<void>;
}
