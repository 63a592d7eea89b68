// Puts the copies in a scope together with the runs that they belong to.

import { basename, dirname } from "node:path";
import { labelOf } from "../../backends/passwords";
import { listStackNames } from "../../backends/pulumi/cli";
import type { Address } from "../../backends/store";
import { messageOf, usage } from "../../base/errors";
import { remembered } from "../../base/remembered";
import type { Notify } from "../modes/mode";
import { backendArchive } from "../runs/in-backend";
import { localArchive } from "../runs/local";
import { Run } from "../runs/run";
import { copiesBesideFiles, copiesInBackend, copiesOfLocalRun, type Copy } from "./copies";
import type { PruneScope } from "./scope";

/** What one run left in the scope. Backups whose run has no record are grouped by their writer instead. */
export interface Remains {
  /** A run's name, or such a writer's id. */
  name: string;
  copies: Copy[];
  run?: Run;
  /** Why nothing can be told of the run. */
  error?: string;
}

/** Without targets, the scope is this machine's runs and every place that they wrote to. */
export class CopySurvey {
  private readonly all = new Map<string, Remains>();
  private readonly runOfWriter = new Map<string | undefined, string>();
  private readonly runsInBackend = new Map<string, Set<Remains>>();
  private readonly listings = new Map<string, Promise<Set<string>>>();

  constructor(
    private readonly scope: PruneScope,
    private readonly hasTargets: boolean,
    private readonly note: Notify,
  ) {}

  async take(isWanted: (run: Run) => boolean): Promise<Remains[]> {
    const { scope } = this;
    for (const name of await localArchive().names()) await this.addLocalRun(name, isWanted);
    for (const url of scope.backends) await this.addBackend(url);
    for (const folder of new Set([...scope.folders, ...[...scope.files].map(dirname)]))
      this.addCopies(copiesBesideFiles(folder).filter(({ file }) => scope.has({ kind: "file", path: file })));
    return [...this.all.values()].filter(
      ({ copies, error }) => copies.length > 0 || (error && !this.hasTargets),
    );
  }

  private async addLocalRun(name: string, isWanted: (run: Run) => boolean): Promise<void> {
    const copies = copiesOfLocalRun(name);
    for (const { writer } of copies) this.runOfWriter.set(writer, name);
    const remains = this.remainsOf(name);
    try {
      const run = (remains.run = await Run.open(name, localArchive()));
      // A log can be large, and only its first and last records have been read so far.
      if (!isWanted(run)) return;
      const addresses = await addressesByBackup(run);
      if (!this.hasTargets) for (const address of addresses.values()) this.follow(address, remains);
      const isWhollyInScope =
        !this.hasTargets || [...addresses.values()].every((each) => this.scope.has(each));
      for (const copy of copies) {
        const address = addresses.get(copy.export ?? "");
        if (address) copy.isGone = () => this.isGone(address);
        // A log stays for as long as it is the way to backups in other places.
        const isInScope = address ? this.scope.has(address) : isWhollyInScope && addresses.size > 0;
        if (isInScope || !this.hasTargets) remains.copies.push(copy);
      }
    } catch (error) {
      remains.error = messageOf(error);
    }
  }

  private follow(address: Address, remains: Remains): void {
    if (address.kind !== "pulumi") this.scope.add(address);
    if (address.kind === "backend") remembered(this.runsInBackend, address.url, () => new Set()).add(remains);
  }

  private async addBackend(url: string): Promise<void> {
    let copies: Copy[];
    try {
      copies = await copiesInBackend(url);
    } catch (error) {
      const trouble = `${labelOf(url)}: ${messageOf(error)}`;
      if (this.hasTargets) throw usage(trouble);
      for (const remains of this.runsInBackend.get(url) ?? []) remains.error = trouble;
      return;
    }
    const archive = await backendArchive(url);
    for (const { run, writer } of copies) if (run) this.runOfWriter.set(writer, run);
    // Someone else's run in another backend may have the same name as one of this machine's.
    const ours = new Set([...(this.runsInBackend.get(url) ?? [])].map(({ name }) => name));
    if (!this.hasTargets) copies = copies.filter((copy) => ours.has(this.runOf(copy)));
    for (const name of new Set(copies.flatMap(({ run }) => run ?? []))) {
      const remains = this.remainsOf(name);
      try {
        remains.run = (remains.run ?? new Run(name, [])).including(await archive.logs(name));
      } catch (error) {
        remains.error = messageOf(error);
      }
    }
    this.addCopies(copies);
  }

  private addCopies(copies: readonly Copy[]): void {
    for (const copy of copies) {
      const name = this.runOf(copy);
      if (this.hasTargets || this.all.has(name)) this.remainsOf(name).copies.push(copy);
    }
  }

  private runOf({ run, writer = "" }: Copy): string {
    return run ?? this.runOfWriter.get(writer) ?? writer;
  }

  private remainsOf(name: string): Remains {
    return remembered(this.all, name, () => ({ name, copies: [] }));
  }

  /** A stack that a login does not list may only be out of its sight, so any doubt counts as "not gone". */
  private async isGone(address: Address): Promise<boolean> {
    if (address.kind !== "pulumi") return false;
    const listed = await remembered(this.listings, address.url, () => this.list(address.url));
    const name = address.name.toLowerCase();
    const [organization, , stack] = name.split("/");
    return stack !== undefined && listed.has(`${organization}/`) && !listed.has(name);
  }

  /** The names of a login's stacks, and of their organizations with a slash. */
  private async list(url: string): Promise<Set<string>> {
    if (!url && !this.hasTargets) {
      this.note(
        "some runs went by the current login. If it is still the same, `destale prune pulumi: --gone` judges their stacks",
      );
      return new Set();
    }
    const names = (await listStackNames(url, undefined)).map((name) => name.toLowerCase());
    return new Set([...names, ...names.map((name) => `${name.split("/")[0]}/`)]);
  }
}

/** Every stack that a run began to change, even if it then left it as it was. An export's backup goes by its file's name. */
async function addressesByBackup(run: Run): Promise<Map<string, Address>> {
  const addresses = new Map<string, Address>();
  for (const log of run.migrations) {
    for await (const record of log.records()) {
      if (record.event !== "writing") continue;
      const { address, backup } = record;
      addresses.set(address.kind === "pulumi" ? basename(backup) : backup, address);
    }
  }
  return addresses;
}
