import { DestaleError } from "../base/errors";
import { computeOnDemand } from "../base/objects";
import { Policy, TypeField } from "../wasm/abi";
import type { Core } from "../wasm/core";
import type { Edits } from "../wasm/edits";
import { type SavedForm, unwrap, wrap } from "../files/saved-form";
import { FEW_FINDINGS } from "../wasm/results";
import type { LoadedState, StateWalk } from "../wasm/state";
import type { Catalog, CatalogEntry } from "../schema/catalog";
import { type Cipher, type CipherFor, toWireForm } from "../pulumi/stored-secrets";
import { packageOf } from "../pulumi/urn";
import { describeStateFinding, policyOf, updateJointMarks } from "./findings";
import { type ChosenChecks, chooseChecks } from "./hazards/checks";
import { describeHazards } from "./hazards/describe";
import { checkOutline } from "./outline";
import { isChosen, type Selection } from "./selection";
import type { ScanResult, StateFinding, StateOptions } from "./types";

/** A resource that has strips, with its stored inputs in the wire's form. */
export interface StrippedResource {
  urn: string;
  type: string;
  inputs: unknown;
  strips: StateFinding[];
}

/** A state's UTF-8 text before and after its strips. These are copies, so they outlast the core's job. */
export interface StateTexts {
  stored: Buffer;
  /** The same buffer when nothing is stripped. */
  migrated: Buffer;
  /** How the state was saved. */
  form: SavedForm;
  cipher: () => Cipher | undefined;
}

export interface MigrationOptions extends StateOptions {
  cipherFor?: CipherFor | undefined;
}

/** One state's findings, and the edits that a scan leaves unapplied. It lasts until the core's next job. */
export class Migration {
  readonly result: ScanResult;
  private readonly form: SavedForm;
  private readonly state: LoadedState;
  private readonly entries: (CatalogEntry | undefined)[];
  private readonly refusals: DestaleError[];
  private readonly walked: StateWalk;
  /** One for each of the walk's findings, picked or not. */
  private readonly described: () => StateFinding[];
  private readonly vetoes: Uint8Array;
  private edits: Edits;
  private openedCipher: { cipher: Cipher | undefined } | undefined;
  /** Kept because compressing again need not give the same bytes. */
  private readonly compressed: Uint8Array | undefined;

  constructor(
    core: Core,
    catalog: Catalog,
    saved: Uint8Array,
    private readonly options: MigrationOptions,
    selection: Selection,
  ) {
    const { form, text } = unwrap(saved);
    this.form = form;
    this.compressed = form.compression && Buffer.from(saved);
    const state = (this.state = core.readState(text));
    this.refusals = checkOutline(state.outline(), state.text);
    this.entries = state.typeNames.map((token) =>
      isChosen(token, options) ? catalog.find(token) : undefined,
    );
    state.cover(this.entries);
    const checks = options.hazards ? chooseChecks(state, catalog, options) : undefined;

    const walked = (this.walked = this.walkOpeningSecrets());
    this.described = describedOnce(walked, state.typeNames, this.entries);
    this.edits = walked.edits;
    // This reads what the walk noted in the table of types, which a veto's walk would clear.
    const hazards = checks && this.hazards(checks, catalog);
    this.vetoes = new Uint8Array(walked.findingCount);
    if (!selection.picksAll) this.veto((finding) => !selection.picks(finding));
    const picked = selection.picksAll
      ? undefined
      : this.described().filter((_, index) => !this.vetoes[index]);
    const { uncovered, uncoveredTypes } = this.uncovered(catalog);
    this.result = {
      resources: state.resourceCount,
      sealedBlocks: walked.sealed,
      unknown: walked.unknown,
      excluded: picked ? walked.findingCount - picked.length : 0,
      uncovered,
      uncoveredTypes,
      notes: this.notes(catalog),
      warnings: this.refusals.map(({ message }) => message),
      findings: picked ?? (walked.findingCount <= FEW_FINDINGS ? this.described() : []),
    };
    Object.assign(this.result, hazards);
    if (!picked && walked.findingCount > FEW_FINDINGS)
      computeOnDemand(this.result, "findings", this.described);
  }

  get changesAnything(): boolean {
    return this.edits.length > 0;
  }

  /** Whether opening its secrets would show more: to a verdict, or only to the hazards. */
  get hasSealedParts(): boolean {
    return this.walked.sealed + this.walked.sealedForHazards > 0;
  }

  /** The deployment's `secrets_providers`. */
  get secretsProvider(): unknown {
    return this.state.secretsProvider();
  }

  checkWritable(): void {
    if (this.refusals[0]) throw this.refusals[0];
  }

  /** The migrated document in the form that it came in, as slices that may lie in the core's memory. */
  output(): Iterable<Uint8Array> {
    if (this.compressed && !this.changesAnything) return [this.compressed];
    return wrap(this.form, this.edited());
  }

  texts(): StateTexts {
    const stored = Buffer.from(this.state.text);
    const migrated = this.changesAnything ? Buffer.concat(this.edited()) : stored;
    const secretsProvider = this.secretsProvider ?? null;
    return { stored, migrated, form: this.form, cipher: () => this.cipher(secretsProvider) };
  }

  /** What a provider must be told to say whether the strips are right. */
  strippedResources(): StrippedResource[] {
    const resources = new Map<number, StrippedResource>();
    this.walked.readFindings().forEach(({ resource }, index) => {
      const finding = this.described()[index];
      if (finding?.verdict !== "strip" || this.vetoes[index]) return;
      let stripped = resources.get(resource);
      if (!stripped) {
        const inputs = toWireForm(this.state.inputsOf(resource), () => this.cipher());
        stripped = { urn: finding.urn, type: finding.type, inputs, strips: [] };
        resources.set(resource, stripped);
      }
      stripped.strips.push(finding);
    });
    return [...resources.values()];
  }

  /** Calls off some strips. They stay in the result, as findings that are kept. */
  keep(strips: Iterable<StateFinding>): void {
    const kept = new Set(strips);
    this.veto((finding) => kept.has(finding));
    for (const finding of kept) finding.verdict = "keep";
  }

  private edited(): Uint8Array[] {
    const cipher = this.openedCipher?.cipher;
    return this.state.edited(this.edits, cipher?.seal.bind(cipher));
  }

  private cipher(secretsProvider = this.secretsProvider): Cipher | undefined {
    this.openedCipher ??= { cipher: this.options.cipherFor?.(secretsProvider) };
    return this.openedCipher.cipher;
  }

  private walkOpeningSecrets(): StateWalk {
    const policy = policyOf(this.options) | (this.options.hazards ? Policy.Hazards : 0);
    let walked = this.state.walk(policy);
    const cipher = walked.sealed > 0 ? this.cipher() : walked.sealedForHazards > 0 && this.cipherIfItOpens();
    // An opened block of inputs can lead to a secret in the outputs.
    while (cipher && this.state.openSealed((ciphertext) => cipher.open(ciphertext)))
      walked = this.state.walk(policy);
    return walked;
  }

  /** No strip depends on these secrets, so a wrong passphrase only leaves their types unjudged. */
  private cipherIfItOpens(): Cipher | undefined {
    try {
      return this.cipher();
    } catch (error) {
      if (error instanceof DestaleError) return undefined;
      throw error;
    }
  }

  private hazards({ providers, unjudged, unversioned }: ChosenChecks, catalog: Catalog): Partial<ScanResult> {
    const { typeNames } = this.state;
    for (const { token, value } of this.state.typesWith(TypeField.Doubts)) unjudged.addDoubts(token, value);
    const hazards = describeHazards(this.walked.hazards, typeNames, catalog, unversioned);
    return Object.assign({ hazards, providers }, unjudged.fields());
  }

  private veto(applies: (finding: StateFinding) => boolean): void {
    let anyStrip = false;
    this.described().forEach((finding, index) => {
      if (!applies(finding)) return;
      this.vetoes[index] = 1;
      anyStrip ||= finding.verdict === "strip";
    });
    // Which comma goes with a member depends on its neighbours, so a veto needs the edits anew.
    if (!anyStrip) return;
    const { edits, readFindings } = this.state.walk(policyOf(this.options), this.vetoes);
    this.edits = edits;
    const raw = readFindings();
    this.described().forEach((finding, index) => updateJointMarks(finding, raw[index]?.flags ?? 0));
  }

  private uncovered(catalog: Catalog): Pick<ScanResult, "uncovered" | "uncoveredTypes"> {
    const providers = new Set<string>();
    const types: string[] = [];
    for (const { token } of this.state.typesWith(TypeField.HasEntries)) {
      if (token.startsWith("pulumi:") || !isChosen(token, this.options)) continue;
      if (catalog.covers(packageOf(token))) types.push(token);
      else providers.add(packageOf(token));
    }
    return { uncovered: [...providers].sort(), uncoveredTypes: types.sort() };
  }

  private notes(catalog: Catalog): string[] {
    return this.state.typesWith(TypeField.Newer).map(({ token, value: count }) => {
      const { provider = "", version = "" } = catalog.schemaFor(token) ?? {};
      const subject = `${count} ${count === 1 ? "resource" : "resources"} of type ${token}`;
      return `left alone: ${subject}, whose provider has a newer major version than the schema (${provider} ${version})`;
    });
  }
}

/** It holds nothing of the migration, so that a result does not keep the document alive. */
function describedOnce(
  walked: StateWalk,
  tokens: string[],
  entries: (CatalogEntry | undefined)[],
): () => StateFinding[] {
  const { readFindings } = walked;
  let findings: StateFinding[] | undefined;
  return () =>
    (findings ??= readFindings().map((raw) =>
      describeStateFinding(raw, tokens[raw.type] ?? "", entries[raw.type]?.type),
    ));
}
