// From a state's bytes to its findings, with its secrets opened and its strips verified.

import type { Store } from "../backends/store";
import { messageOf } from "../base/errors";
import type { Core } from "../wasm/core";
import { Migration } from "../engine/migration";
import { Selection } from "../engine/selection";
import type { Verifier } from "../plugins/verifier";
import { Catalog, type CatalogEntry } from "../schema/catalog";
import { passphraseCipher } from "../files/passphrase";
import { schemasOf } from "./schemas";
import type { Finding, Job, Task, Usage } from "./types";

/** Notes the providers that it is asked about, so that a report names only the schemas that mattered. */
class WatchedCatalog extends Catalog {
  readonly providers = new Set<string>();
  private readonly tokens = new Set<string>();

  override find(token: string): CatalogEntry | undefined {
    if (!this.tokens.has(token)) {
      this.tokens.add(token);
      this.providers.add(token.split(":", 1)[0] ?? "");
    }
    return super.find(token);
  }
}

export class Examiner {
  private readonly catalog: WatchedCatalog;
  private readonly selection: Selection;
  private verifier: Promise<Verifier> | undefined;

  constructor(
    private readonly job: Job,
    private readonly note: (message: string) => void,
  ) {
    this.catalog = new WatchedCatalog(schemasOf(job.schemas));
    this.selection = new Selection(job.options.only, job.options.exclude);
  }

  get usage(): Usage {
    return { unmatched: this.selection.unmatched(), providers: [...this.catalog.providers] };
  }

  async examine(core: Core, store: Store, task: Task, saved: Uint8Array): Promise<Migration> {
    const migration = await this.open(core, store, task, saved);
    // What was planned was verified then.
    if (this.job.verify && !task.planned && migration.changesAnything) await this.verify(migration);
    return migration;
  }

  async close(): Promise<void> {
    await (await this.verifier)?.close();
  }

  private async open(core: Core, store: Store, task: Task, saved: Uint8Array): Promise<Migration> {
    // Plaintext may go back through a pipe, but never into a copy.
    const revealing = store.reveal !== undefined && task.out === undefined;
    const options = { ...this.job.options, cipherFor: revealing ? undefined : passphraseCipher };
    const walk = (bytes: Uint8Array): Migration =>
      new Migration(core, this.catalog, bytes, options, this.selection);
    const migration = walk(saved);
    if (!revealing || migration.result.sealedBlocks === 0) return migration;
    const revealed = await store.reveal?.().catch((error: unknown) => {
      if (/incorrect passphrase/i.test(messageOf(error))) throw error;
      migration.result.warnings.push(`its secrets could not be opened: ${messageOf(error)}`);
    });
    return revealed ? walk(revealed) : migration;
  }

  private async verify(migration: Migration): Promise<void> {
    this.verifier ??= import("../plugins/verifier").then(
      ({ Verifier }) => new Verifier(schemasOf(this.job.schemas), this.note),
    );
    const { supplied, unanswered } = await (
      await this.verifier
    ).verify<Finding>(migration.strippedResources());
    migration.keep([...supplied, ...unanswered]);
    for (const finding of supplied) finding.stillSupplied = true;
    for (const finding of unanswered) finding.unverified = true;
  }
}
