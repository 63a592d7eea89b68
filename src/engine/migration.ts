import type { DestaleError } from "../base/errors";
import type { Core } from "../core/core";
import { editedSlices } from "../core/edits";
import { type Form, unwrap, wrap } from "../core/form";
import type { RawFinding } from "../core/results";
import type { LoadedState } from "../core/state";
import type { Catalog, CatalogEntry } from "../schema/catalog";
import { describeFinding, isStripped, policyOf } from "./findings";
import { checkOutline } from "./outline";
import type { Selection } from "./selection";
import type { ScanResult, StateFinding, StateOptions } from "./types";

/** One state's findings, and the edits that a scan leaves unapplied. It lasts until the core's next job. */
export class Migration {
  readonly result: ScanResult;
  private readonly form: Form;
  private readonly state: LoadedState;
  private readonly entries: (CatalogEntry | undefined)[];
  private readonly refusals: DestaleError[];
  private readonly edits: Uint32Array;
  /** Kept because compressing again need not give the same bytes. */
  private readonly compressed: Uint8Array | undefined;

  constructor(core: Core, catalog: Catalog, saved: Uint8Array, options: StateOptions, selection: Selection) {
    const { form, text } = unwrap(saved);
    this.form = form;
    this.compressed = form.gzip ? Buffer.from(saved) : undefined;
    const state = (this.state = core.readState(text));
    this.refusals = checkOutline(state.outline(), state.text);
    this.entries = state.typeNames.map((token) => catalog.find(token));
    state.cover(this.entries);

    const walked = state.walk(policyOf(options));
    const described = this.describe(walked.findings);
    const vetoes = Uint8Array.from(described, (finding) => Number(!selection.picks(finding)));
    const findings = described.filter((_, index) => !vetoes[index]);
    // Which comma goes with a member depends on its neighbours, so a veto needs the edits anew.
    const anyVetoed = walked.findings.some((raw, index) => vetoes[index] && isStripped(raw));
    this.edits = anyVetoed ? state.walk(policyOf(options), vetoes).edits : walked.edits;
    this.result = {
      resources: state.resourceCount,
      sealedBlocks: walked.sealed,
      unknown: walked.unknown,
      excluded: described.length - findings.length,
      ...this.uncovered(catalog),
      notes: this.notes(),
      warnings: this.refusals.map(({ message }) => message),
      findings,
    };
  }

  get changesAnything(): boolean {
    return this.edits.length > 0;
  }

  checkWritable(): void {
    if (this.refusals[0]) throw this.refusals[0];
  }

  /** The migrated document in the form that it came in, as slices that may lie in the core's memory. */
  output(): Iterable<Uint8Array> {
    if (this.compressed && !this.changesAnything) return [this.compressed];
    return wrap(this.form, editedSlices(this.state.text, this.edits));
  }

  private describe(raws: RawFinding[]): StateFinding[] {
    const { state } = this;
    let resource = -1;
    let urn = "";
    return raws.map((raw) => {
      if (raw.resource !== resource) urn = state.urnOf((resource = raw.resource));
      const type = state.typeOf(resource);
      return { urn, type: state.typeNames[type] ?? "", ...describeFinding(raw, this.entries[type]?.type) };
    });
  }

  private uncovered(catalog: Catalog): Pick<ScanResult, "uncovered" | "uncoveredTypes"> {
    const providers = new Set<string>();
    const types: string[] = [];
    this.state.typeNames.forEach((token, type) => {
      const [provider = ""] = token.split(":", 1);
      if (provider === "pulumi" || !this.state.hasUnjudgedEntries(type)) return;
      if (catalog.covers(provider)) types.push(token);
      else providers.add(provider);
    });
    return { uncovered: [...providers].sort(), uncoveredTypes: types.sort() };
  }

  private notes(): string[] {
    return this.entries.flatMap((entry, type) => {
      const count = this.state.newerCount(type);
      if (!entry || count === 0) return [];
      const { provider, version = "" } = entry.schema;
      const subject = `${count} ${count === 1 ? "resource" : "resources"} of type ${this.state.typeNames[type] ?? ""}`;
      return [
        `left alone: ${subject}, whose provider has a newer major version than the schema (${provider} ${version})`,
      ];
    });
  }
}
