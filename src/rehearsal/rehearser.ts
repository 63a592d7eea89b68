// Rehearses whole states: each provider's settings, and then its resources.

import { defined } from "../base/objects";
import { remembered } from "../base/remembered";
import type { RehearsalEvidence } from "../judge/conclude";
import type { StateTexts } from "../judge/examination";
import type { Cause, Judgement } from "../judge/issue";
import { Sandbox } from "../plugins/sandbox/sandbox";
import { isProviderType } from "../pulumi/urn";
import type { Catalog } from "../schema/catalog";
import { type PluginAnswer, SAME, worst } from "./asking/answer";
import { Asker } from "./asking/asker";
import { issuesOfRehearsal, pinIssue } from "./judgement";
import { type EditFilter, type EntryResult, type FamilyContext, rehearseResource } from "./one-resource";
import { pinsOf } from "./pin";
import { settingsFor, settingsToCheck } from "./settings";
import type { Splice } from "./state/json-text";
import { entriesOf, type Entry, providerNameOf, readResource } from "./state/resources";
import { passes, type Rehearsal, type RehearsalRules, type TargetPlugin } from "./types";

/** A stored provider and its resources. A damaged state may lack the provider itself. */
interface Family {
  plugin: TargetPlugin;
  provider?: Entry;
  resources: Entry[];
}

type StateContext = Omit<FamilyContext, "setup" | "providerChange">;

export class Rehearser {
  private readonly asker: Asker;
  private readonly writes: boolean;

  constructor(
    private readonly rules: RehearsalRules,
    private readonly catalog: Catalog,
    note?: (message: string) => void,
  ) {
    this.asker = new Asker(new Sandbox("rehearsal/asking/jobs", note), catalog);
    this.writes = Boolean(rules.repair || rules.pin);
  }

  /** `splices` are the repairs and the pins to write, as edits to the migrated text. */
  async rehearse(
    texts: StateTexts,
    judge: (answers?: RehearsalEvidence) => Judgement,
    allows: EditFilter = () => true,
    progress?: (done: number, total: number) => void,
  ): Promise<{ judgement: Judgement & { rehearsal: Rehearsal }; splices: Splice[] }> {
    const { asker, catalog, writes, rules } = this;
    const hazards = new Map<string, Cause[]>();
    for (const { urn, cause } of rules.triesCures ? judge().issues : [])
      if (cause.hazard) remembered(hazards, urn, () => []).push(cause);
    const read: FamilyContext["read"] = (text) => readResource(text, texts.cipher);
    const entries = entriesOf(texts);
    const context = { asker, catalog, writes, read, allows, hazards };
    const results = await this.askAbout(familiesOf(entries, rules.plugins), context, progress);

    const rehearsal = this.summaryOf(results);
    const judgement = judge({
      providers: rules.plugins.map(({ name }) => name),
      outcomes: new Map(results.map((result) => [result.entry.index, verdictOn(result)])),
      issues: issuesOfRehearsal(rehearsal),
    });
    const pins = rules.plugins.flatMap((plugin) => {
      if (!rules.pin?.includes(plugin.name)) return [];
      const removed = results.find(
        ({ entry, report }) => report.successor && providerNameOf(entry) === plugin.name,
      );
      return pinsOf(entries, plugin, removed?.entry.type, judgement, allows);
    });
    if (pins.length > 0) rehearsal.pins = pins.map(({ pin }) => pin);
    judgement.issues.push(...pins.map(({ pin }) => pinIssue(pin)));
    const edited = [...(rules.repair ? results : []), ...pins];
    return { judgement: { ...judgement, rehearsal }, splices: edited.flatMap(({ splices }) => splices) };
  }

  /** Ends the plugins. */
  close(): Promise<void> {
    return this.asker.sandbox.close();
  }

  /** The results are in the state's order. A resource that the plugin was not asked about has none. */
  private async askAbout(
    families: Family[],
    context: StateContext,
    progress?: (done: number, total: number) => void,
  ): Promise<EntryResult[]> {
    const prepared = await Promise.all(families.map((family) => this.prepare(family, context)));
    const results = prepared.flatMap(({ result }) => result ?? []);
    let done = 0;
    let hasEnded = false;
    const turns = this.asker.inBestOrder(prepared).flatMap((family) =>
      family.resources.map((entry) =>
        this.asker.inTurn(family.setup, async () => {
          // After one failure, the resources that still wait for their turn are not asked about.
          if (hasEnded) return;
          results.push(await rehearseResource(family, entry));
          progress?.(++done, turns.length);
        }),
      ),
    );
    await Promise.all(turns).finally(() => (hasEnded = true));
    return results.sort((a, b) => a.entry.index - b.entry.index);
  }

  /** Asks about a provider's settings, and makes what its resources' turns need. */
  private async prepare(
    { plugin, provider, resources }: Family,
    context: StateContext,
  ): Promise<FamilyContext & { resources: Entry[]; result?: EntryResult }> {
    const stored = provider && context.read(provider.stored);
    const settings = settingsFor(plugin, stored?.inputs ?? {}, function* () {
      for (const entry of resources) yield context.read(entry.stored);
    });
    const setup = { ...plugin, settings, timeoutMs: this.rules.timeoutMs };
    const family = { ...context, setup, resources };
    if (!stored) return { ...family, providerChange: SAME };

    const { urn, type, inputs } = stored;
    const { checked, diffed } = await this.asker.aboutSettings(setup, {
      urn,
      settings: settingsToCheck(plugin, inputs),
    });
    const answer = worst(checked, diffed);
    const outcomes = { stored: answer.outcome, migrated: answer.outcome };
    const report = defined({ urn, type, ...outcomes, ...(await this.asker.masked(setup, stored, answer)) });
    return { ...family, providerChange: effectOn(diffed), result: { entry: provider, report, splices: [] } };
  }

  private summaryOf(results: readonly EntryResult[]): Rehearsal {
    const providers = [...new Set(results.map(({ entry }) => providerNameOf(entry)))].sort();
    const withoutSchema = providers.filter((name) => !this.writes && !this.catalog.covers(name));
    const reports = results.map(({ report }) => report);
    const counts = { same: 0, update: 0, replace: 0, error: 0, unknown: 0 };
    for (const { type, migrated } of reports)
      if (!isProviderType(type) || migrated !== "same") counts[migrated]++;
    return {
      providers,
      counts,
      resources: reports.filter(
        ({ stored, migrated, successor, cured }) =>
          stored !== "same" || migrated !== "same" || (successor ?? cured),
      ),
      ...(this.rules.repair && { repairing: true }),
      ...(withoutSchema.length > 0 && { withoutSchema }),
    };
  }
}

/** Once the resource is migrated and repaired. */
function verdictOn({ report }: EntryResult): "passed" | "failed" | "unknown" {
  const outcome = report.repaired ?? report.migrated;
  if (outcome === "unknown") return outcome;
  return passes(outcome) ? "passed" : "failed";
}

/** Those that one of these plugins serves as it is. */
function familiesOf(entries: readonly Entry[], plugins: readonly TargetPlugin[]): Family[] {
  const families = new Map<string, Family>();
  for (const entry of entries) {
    const plugin = plugins.find(({ name }) => name === providerNameOf(entry));
    if (!plugin || !entry.hasPlugin) continue;
    const isProvider = isProviderType(entry.type);
    const reference = isProvider ? `${entry.urn}::${entry.id}` : entry.provider || plugin.name;
    const family = remembered(families, reference, () => ({ plugin, resources: [] }));
    if (isProvider) family.provider = entry;
    else if (!entry.isParameterized) family.resources.push(entry);
  }
  return [...families.values()].filter(({ provider }) => !provider?.isParameterized);
}

/** What DiffConfig's answer means for each of the provider's resources. */
function effectOn({ outcome }: PluginAnswer): PluginAnswer {
  if (outcome === "same") return SAME;
  if (outcome === "replace") return { outcome, paths: ["provider"] };
  return {
    outcome: "unknown",
    message: "the plugin did not say whether its new version replaces the provider",
  };
}
