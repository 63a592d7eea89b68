// From a state's bytes to its edits: the core's walk, and then each step that the rules ask for.

import { messageOf } from "../base/errors";
import { Migration, type MigrationOptions } from "../engine/migration";
import { Selection } from "../engine/selection";
import { passphraseCipher } from "../files/passphrase";
import { Catalog, type CatalogEntry } from "../schema/catalog";
import type { Note } from "./modes/mode";
import { schemasOf } from "./schemas";
import type { Draft, Step } from "./steps/step";
import type { Rules, Usage } from "./types";
import type { Visit } from "./visit";

/** In order: those that call off strips come before those that add edits. */
async function stepsFor(rules: Rules, catalog: Catalog, selection: Selection, note: Note): Promise<Step[]> {
  const steps: Step[] = [];
  if (rules.verify) steps.push((await import("./steps/verify")).verifyStep(rules, note));
  if (rules.rehearsal)
    steps.push((await import("./steps/rehearse")).rehearseStep(rules.rehearsal, catalog, selection, note));
  return steps;
}

/** Notes the types that it is asked about, so that a report and a plan have only the schemas that mattered. */
class WatchedCatalog extends Catalog {
  readonly untold: string[] = [];
  private readonly met = new Set<string>();

  override find(token: string): CatalogEntry | undefined {
    if (!this.met.has(token)) {
      this.met.add(token);
      this.untold.push(token);
    }
    return super.find(token);
  }
}

export class Examiner {
  private readonly catalog: WatchedCatalog;
  private readonly selection: Selection;
  private readonly decrypting: MigrationOptions;
  private readonly steps: Promise<Step[]>;

  constructor(
    private readonly rules: Rules,
    note: Note,
  ) {
    this.catalog = new WatchedCatalog(schemasOf(rules.schemas));
    this.selection = new Selection(rules.options.only, rules.options.exclude);
    this.decrypting = { ...rules.options, cipherFor: passphraseCipher };
    this.steps = stepsFor(rules, this.catalog, this.selection, note);
  }

  takeUsage(): Usage | undefined {
    if (this.selection.picksAll && this.catalog.untold.length === 0) return undefined;
    return { unmatched: this.selection.unmatched(), types: this.catalog.untold.splice(0) };
  }

  async examine(visit: Visit, saved: Uint8Array): Promise<Draft> {
    return this.revise(visit, await this.walk(visit, saved));
  }

  /** The schemas' own strips, with the state's secrets opened where they can be. */
  async walk(visit: Visit, saved: Uint8Array): Promise<Migration> {
    const { store, task } = visit;
    // Plaintext may go back through a pipe, but never into a copy.
    const revealing = store.reveal !== undefined && task.out === undefined;
    const options = revealing ? this.rules.options : this.decrypting;
    const walked = async (bytes: Uint8Array) =>
      new Migration(await visit.core(), this.catalog, bytes, options, this.selection);
    const sealed = await walked(saved);
    if (!revealing) return sealed;
    // Strips need only the secrets that hold a block, but a rehearsal sends every value.
    const needsAll = this.rules.rehearsal && sealed.texts().stored.includes('"ciphertext"');
    if (!sealed.hasSealedParts && !needsAll) return sealed;
    visit.leaveCore();
    const warnings: string[] = [];
    const revealed = await store.reveal?.().catch((error: unknown) => {
      if (/incorrect passphrase/i.test(messageOf(error))) throw error;
      warnings.push(`its secrets could not be opened: ${messageOf(error)}`);
    });
    const migration = await walked(revealed ?? saved);
    migration.result.warnings.push(...warnings);
    return migration;
  }

  async revise(visit: Visit, migration: Migration): Promise<Draft> {
    let draft: Draft = migration;
    for (const step of await this.steps) draft = await step.revise(draft, migration, visit);
    return draft;
  }

  async close(): Promise<void> {
    for (const step of await this.steps) await step.close?.();
  }
}
