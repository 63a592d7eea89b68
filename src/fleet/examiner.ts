// From a state's bytes to its judgement and its edits: the core's walk, and then the plugins that the rules ask for.

import { messageOf } from "../base/errors";
import type { StackFacts } from "../formats/report";
import { Cohorts } from "../judge/cohorts";
import { Examination, type Standard } from "../judge/examination";
import type { Judgement } from "../judge/issue";
import { Selection } from "../judge/selection";
import { openKey, whyNoKey } from "../keys/keyring";
import type { Cipher } from "../pulumi/stored-secrets";
import type { Core } from "../wasm/core";
import type { Notify } from "./modes/mode";
import { assumedIn, openCatalog } from "./schemas";
import type { Rules, Usage } from "./types";
import type { Visit } from "./visit";

/** A state with edits that are decided and not yet written. It lasts as long as its visit has the core. */
export interface Draft extends Pick<Examination, "changesAnything" | "checkWritable" | "output"> {
  judge(): Judgement & Pick<StackFacts, "rehearsal">;
}

/** One part of deciding a state's edits. Every mode runs the same steps, so a scan shows what a migration writes. */
export interface ExaminerStep {
  revise(examination: Examination, visit: Visit): Promise<Draft>;
  close(): Promise<void>;
}

export class Examiner {
  private readonly standard: Standard;
  private readonly steps: Promise<ExaminerStep[]>;

  constructor(
    private readonly rules: Rules,
    note: Notify,
  ) {
    const { schemas, options } = rules;
    const cohorts = new Cohorts(openCatalog(schemas), { ...options, assumed: assumedIn(schemas) });
    const selection = new Selection(options.only, options.exclude);
    this.standard = { cohorts, options, selection, listsResources: rules.listsResources };
    this.steps = this.stepsFor(note);
  }

  takeUsage(): Usage | undefined {
    const { selection, cohorts } = this.standard;
    if (selection.picksAll && cohorts.met.length === 0) return undefined;
    return { unmatched: selection.unmatched(), types: cohorts.met.splice(0) };
  }

  /** The judgement, where it needs no plugin and no key, and so no waiting. */
  judgeAtOnce(core: Core, saved: Uint8Array): Judgement | undefined {
    const examination = new Examination(core, this.standard, saved);
    if (!examination.hasSealedParts) return examination.judge();
    const lack = whyNoKey(examination.state.secretsProvider());
    return lack === undefined ? undefined : examination.staysSealed(lack, false).judge();
  }

  /** What the schemas find, with the state's secrets opened where that is needed and possible. */
  async examine(visit: Visit, saved: Uint8Array): Promise<Examination> {
    const examine = async (bytes: Uint8Array, cipher?: Cipher) =>
      new Examination(await visit.core(), this.standard, bytes, cipher);
    const sealed = await examine(saved);
    const { verify, rehearsal } = this.rules;
    // A plugin is sent whole resources, with every secret in them.
    const asksPlugin = rehearsal !== undefined || (verify && sealed.changesAnything);
    if (!sealed.hasSealedParts && !(asksPlugin && sealed.hasSecretsInScope)) return sealed;

    const { store, task } = visit;
    const provider = sealed.state.secretsProvider();
    let why = whyNoKey(provider);
    // Plaintext may go back through a pipe, but never into a copy.
    const mayReveal = store.reveal !== undefined && task.out === undefined;
    if (why !== undefined && !mayReveal) return sealed.staysSealed(why, false);

    const copy = sealed.copyAsSaved();
    visit.leaveCore();
    const noteFailure = (error: unknown): undefined => void (why = messageOf(error));
    const cipher = why === undefined ? await openKey(provider).catch(noteFailure) : undefined;
    if (cipher) return examine(copy, cipher);
    const revealed = mayReveal ? await store.reveal?.().catch(noteFailure) : undefined;
    return revealed ? examine(revealed) : (await examine(copy)).staysSealed(why ?? "", true);
  }

  async revise(visit: Visit, examination: Examination): Promise<Draft> {
    let draft: Draft = examination;
    for (const step of await this.steps) draft = await step.revise(examination, visit);
    return draft;
  }

  async close(): Promise<void> {
    for (const step of await this.steps) await step.close();
  }

  /** In order: the one that calls off strips comes before the one that adds edits. */
  private async stepsFor(note: Notify): Promise<ExaminerStep[]> {
    const { rules } = this;
    const steps: ExaminerStep[] = [];
    if (rules.verify) steps.push((await import("./steps/verify")).verifyStep(rules, note));
    if (rules.rehearsal)
      steps.push((await import("./steps/rehearse")).rehearseStep(rules.rehearsal, this.standard, note));
    return steps;
  }
}
