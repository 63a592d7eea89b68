// One state in the core: what the walk found in it, and the edits that a scan leaves unapplied.

import { hasCode } from "../base/errors";
import { type SavedForm, unwrap, wrap } from "../files/saved-form";
import { type Cipher, toWireForm } from "../pulumi/stored-secrets";
import { Policy } from "../wasm/abi";
import type { Core } from "../wasm/core";
import type { RawFinding } from "../wasm/results";
import type { LoadedState } from "../wasm/state";
import { accountingKey } from "./account";
import { type Cohort, type Cohorts, indexesOf, type Resources } from "./cohorts";
import { conclude, type Evidence, type RehearsalEvidence, type Reprieve, verdictOf } from "./conclude";
import { policyOf } from "./findings";
import { type Cause, type Edit, type Judgement, noteOf } from "./issue";
import { checkOutline } from "./outline";
import type { Selection } from "./selection";
import type { FindingReason, StateOptions } from "./types";

/** What states are judged by. */
export interface Standard {
  cohorts: Cohorts;
  options: StateOptions;
  selection: Selection;
  /** Whether judgements get `inScope`. */
  listsResources?: boolean | undefined;
}

export interface Strip extends Edit {
  reason: FindingReason;
  /** Its place among the findings, and its resource's among the resources. */
  index: number;
  resource: number;
}

interface StateText {
  bytes: Buffer;
  resources: [start: number, end: number][];
}

/** A state's UTF-8 text before and after its strips. These are copies, so they outlast the core's job. */
export interface StateTexts {
  stored: StateText;
  /** The same object when nothing is stripped. */
  migrated: StateText;
  /** How the state was saved. */
  form: SavedForm;
  cipher: () => Cipher | undefined;
}

/** It lasts until the core's next job. */
export class Examination {
  readonly state: LoadedState<Cohort>;
  private readonly form: SavedForm;
  private readonly refusals: Error[];
  private readonly evidence: Evidence;
  /** Kept because compressing again need not give the same bytes. */
  private readonly compressed: Uint8Array | undefined;

  constructor(
    private readonly core: Core,
    private readonly standard: Standard,
    saved: Uint8Array,
    private readonly cipher?: Cipher,
  ) {
    const { cohorts, options, selection } = standard;
    const { form, text } = unwrap(saved);
    this.form = form;
    this.compressed = form.compression && Buffer.from(saved);
    const state = (this.state = core.readState(text, cohorts));
    this.refusals = state.isOrdinary ? [] : checkOutline(state.outline(), state.text);

    const policy = policyOf(options) | (options.hazards ? Policy.Hazards : 0);
    let walked = state.walk(policy);
    // An opened block of inputs can lead to a secret in the outputs.
    while (cipher && state.openSealed((ciphertext) => cipher.open(ciphertext))) walked = state.walk(policy);
    this.evidence = {
      catalog: cohorts.catalog,
      resources: state,
      census: state.census(accountingKey),
      whySealed: undefined,
      listsResources: standard.listsResources,
      walked,
      reprieves: undefined,
      notes: this.refusals.map((refusal) =>
        noteOf(hasCode(refusal, "unknown-feature") ? "unknown-feature" : "pending-operations"),
      ),
      warnings: this.refusals.map(({ message }) => message),
    };
    if (selection.picksAll) return;
    const isLeftOut = (raw: RawFinding) =>
      !selection.picks({ ...this.verdict(raw), urn: state.urnOf(raw.resource) });
    const indexes = walked.findings.flatMap((raw, index) => (isLeftOut(raw) ? index : []));
    this.callOff(indexes.map((index) => [index, "excluded"]));
  }

  get changesAnything(): boolean {
    return this.state.hasEdits;
  }

  /** Whether opening its secrets would show more: to a verdict, or only to the hazards. */
  get hasSealedParts(): boolean {
    return this.evidence.walked.sealed + this.evidence.walked.sealedForHazards > 0;
  }

  /** A rehearsal sends every value of the resources in scope. */
  get hasSecretsInScope(): boolean {
    const { state } = this;
    return indexesOf(state).some(
      (at) => state.cohortOf(at).isInScope && state.valuesInclude(at, '"ciphertext"'),
    );
  }

  /** Records why its secrets stay sealed. With `isFault`, a key was given and did not serve. */
  staysSealed(why: string, isFault: boolean): this {
    this.evidence.whySealed = `${why[0]?.toUpperCase()}${why.slice(1)}`.replace(/\.?$/, ".");
    if (isFault) this.evidence.warnings.push(`its secrets could not be opened: ${why}`);
    return this;
  }

  judge(): Judgement {
    return conclude(this.evidence);
  }

  /** Copies what a judgement needs out of the core, for one that has to wait for a plugin's answers. */
  judgeLater(): (answers?: RehearsalEvidence) => Judgement {
    const { state } = this;
    const copies = indexesOf(state).map(
      (at) => [state.cohortOf(at), state.urnOf(at), state.positionOf(at)] as const,
    );
    const copyOf = (resource: number) => copies[resource] as (typeof copies)[number];
    const resources: Resources = {
      count: state.count,
      cohortOf: (at) => copyOf(at)[0],
      urnOf: (at) => copyOf(at)[1],
      positionOf: (at) => copyOf(at)[2],
    };
    return (answers) => conclude({ ...this.evidence, resources }, answers);
  }

  checkWritable(): void {
    if (this.refusals[0]) throw this.refusals[0];
  }

  /** The migrated document in the form that it came in, as slices that may lie in the core's memory. */
  output(): Iterable<Uint8Array> {
    if (this.compressed && !this.changesAnything) return [this.compressed];
    return wrap(this.form, this.edited());
  }

  /** The document as it was given, outside the core. */
  copyAsSaved(): Uint8Array {
    return this.compressed ?? Buffer.concat([...wrap(this.form, [this.state.text])]);
  }

  /** Of the provider with this URN. */
  recordedVersion(urn: string): string | undefined {
    const { state } = this;
    const provider = indexesOf(state).findLast(
      (at) => state.cohortOf(at).isProvider && state.urnOf(at) === urn,
    );
    return provider === undefined ? undefined : state.cohortOf(provider).release.version?.replace(/^v/, "");
  }

  /** Call it last, since the core may go on to read the migrated text. */
  texts(): StateTexts {
    const textOf = (state: LoadedState<Cohort>, bytes: Buffer): StateText => ({
      bytes,
      resources: indexesOf(state).map((at) => state.rangeOf(at)),
    });
    const stored = textOf(this.state, Buffer.from(this.state.text));
    const edited = this.changesAnything && Buffer.concat(this.edited());
    const migrated = edited ? textOf(this.core.readState(edited, this.standard.cohorts), edited) : stored;
    return { stored, migrated, form: this.form, cipher: () => this.cipher };
  }

  strips(): Strip[] {
    return this.evidence.walked.findings.flatMap((raw, index) => {
      const { type, path, attribute, action, finding } = this.verdict(raw);
      if (action === undefined || !finding) return [];
      const { resource } = raw;
      return {
        urn: this.state.urnOf(resource),
        type,
        path,
        attribute,
        action,
        reason: finding.reason,
        index,
        resource,
      };
    });
  }

  /** A resource's stored inputs, in the wire's form. */
  inputsOf(resource: number): unknown {
    return toWireForm(this.state.inputsOf(resource), () => this.cipher);
  }

  /** Leaves some findings' values in place. Each is given by its index, with the reason. */
  callOff(reprieved: readonly (readonly [index: number, why: Reprieve])[]): void {
    if (reprieved.length === 0) return;
    const { walked } = this.evidence;
    const reprieves = (this.evidence.reprieves ??= new Map<number, Reprieve>());
    for (const [index, why] of reprieved) reprieves.set(index, why);
    const vetoes = new Uint8Array(walked.findings.length);
    for (const index of reprieves.keys()) vetoes[index] = 1;
    // Which comma goes with a member depends on its neighbours, so the edits have to be made anew.
    walked.findings = this.state.walk(policyOf(this.standard.options), vetoes).findings;
  }

  private verdict(raw: RawFinding): Cause {
    return verdictOf(raw, this.state.cohortOf(raw.resource))[0] as Cause;
  }

  private edited(): Uint8Array[] {
    return this.state.edited(this.cipher?.seal.bind(this.cipher));
  }
}
