// One resource type's life, for any host. Its methods take and give wire form.

import { isRecord } from "../../base/objects";
import { formatPath } from "../../pulumi/property-paths";
import type { Engine } from "../../engine/types";
import { Diagnostics, formatDiagnostic } from "../../planning/diagnostics";
import { nullWriteOnly } from "../../planning/steps";
import type { Spec } from "../../planning/spec";
import { type PlainPlan, planPlain } from "../../planning/plan";
import { read } from "../../planning/read";
import { hideSensitive, isSensitive, keepSecrets } from "../../planning/secrets";
import type { Diagnostic } from "../../planning/types";
import { childAt } from "../../planning/values";
import { UNKNOWN, type Values } from "../../planning/wire";
import { defaultsIn } from "../check/olds";
import { InitFailure, isPartialFailure } from "../failure";
import type { AnyResource, Context } from "../types";
import { type StateDiff, StateDiffer } from "./diff";
import { withPriorAt } from "./ignore";
import { arrivingDefaults, inputsFor, settle, withoutUnknowns } from "./states";

/** What a host knows of one call. */
export type Call = Omit<Context, "client">;

export interface Change {
  /** The old outputs. */
  olds: Values;
  news: Values;
  oldInputs?: Values | undefined;
  ignoreChanges?: readonly string[];
}

export class ResourceRuntime {
  private readonly differ: StateDiffer;

  constructor(
    private readonly type: string,
    private readonly definition: AnyResource,
    readonly root: Spec,
    private readonly engine: Engine,
    private readonly client: () => Promise<unknown>,
  ) {
    this.differ = new StateDiffer(root);
  }

  async diff(change: Change, call: Call): Promise<StateDiff & { deleteBeforeReplace: boolean }> {
    const { diff, compared, prior, config } = await this.planChange(change, call.warn);
    // The CLI shows a diff against the new inputs, where a default is not: it would look like a deletion.
    for (const [path, spec] of arrivingDefaults(this.root, compared, config, prior)) {
      const value = isSensitive(spec) ? undefined : spec.default?.value;
      call.warn(
        `${formatPath(path)} changes to its default${value === undefined ? "" : `, ${JSON.stringify(value)}`}`,
      );
    }
    // Two resources cannot share a name, and only a made-up one changes with a replacement.
    const keepsItsName = [...(this.root.members ?? [])].some(
      ([name, { behaviour }]) =>
        behaviour.bridgeDefault?.source === "autoName" &&
        !defaultsIn(change.news)?.includes(name) &&
        childAt(config, name) !== undefined &&
        childAt(config, name) === childAt(prior, name),
    );
    return { ...diff, deleteBeforeReplace: diff.replaces.length > 0 && keepsItsName };
  }

  async create(news: Values, preview: boolean, call: Call): Promise<{ id: string; state: Values }> {
    const config = this.configOf(news);
    const { planned } = await this.plan({ config, news }, call.warn);
    if (preview) return { id: "", state: this.toWire(planned, news) };

    const context = await this.context(call, config);
    const { outputs, failure } = await attempt(() => this.definition.create(this.known(planned), context));
    const id = childAt(outputs, "id");
    if (typeof id !== "string" || id === "") {
      throw (
        failure ?? new Error(`the create of ${this.type} must return an id, as a string that is not empty`)
      );
    }
    return { id, state: this.record("create", id, planned, outputs, failure, news) };
  }

  async update(id: string, change: Change, preview: boolean, call: Call): Promise<Values> {
    const { olds, news } = change;
    // Diff has given this plan's warnings.
    const { planned, settled, prior, config, diff } = await this.planChange(change, () => {});
    const { update } = this.definition;
    if (diff.onlySecrets || !update) return this.toWire(prior, news, olds);
    if (preview) return this.toWire(planned, news, olds);

    const context = await this.context(call, config);
    const { outputs, failure } = await attempt(() =>
      update.call(this.definition, id, this.known(planned), this.known(prior), context),
    );
    return this.record("update", id, failure ? prior : settled, outputs, failure, news, olds);
  }

  /** Undefined when the resource is gone. With no `inputs`, it is an import. */
  async read(
    id: string,
    olds: Values,
    inputs: Values | undefined,
    call: Call,
  ): Promise<{ state: Values; inputs: Values } | undefined> {
    if (!this.definition.read) {
      if (inputs) return { state: olds, inputs };
      throw new Error(`${this.type} has no read, so it cannot be imported or looked up`);
    }
    const found = await this.definition.read(id, this.known(read(this.root, olds)), await this.context(call));
    if (found == null) return undefined;
    const diagnostics = new Diagnostics(this.root, olds);
    const plain = this.stateFrom("read", id, {}, found, diagnostics);
    report(diagnostics.all, call.warn);
    const state = this.toWire(plain, inputs, olds);
    if (!inputs) return { state, inputs: this.toWire(inputsFor(this.root, plain), olds) };
    return { state, inputs: this.engine.strip(this.type, inputs).inputs };
  }

  async delete(id: string, olds: Values, call: Call): Promise<void> {
    const prior = read(this.root, olds);
    await this.plan({ prior }, call.warn);
    await this.definition.delete?.(id, this.known(prior), await this.context(call));
  }

  /** Diff and Update share this, and so see the same stripped inputs. */
  private async planChange({ olds, news, oldInputs, ignoreChanges = [] }: Change, warn: Call["warn"]) {
    const { root } = this;
    const prior = read(root, olds);
    const config = withPriorAt(root, this.configOf(news), prior, ignoreChanges);
    const { planned, marked, requiresReplace } = await this.plan({ config, news, prior }, warn);
    const settled = settle(root, planned, config, prior, oldInputs ? read(root, oldInputs) : UNKNOWN);
    // An unknown in a plan that step 4 left alone is a modifier's way to ask for an update.
    const compared = withPriorAt(root, marked ? settled : planned, prior, ignoreChanges);
    const diff = this.differ.compare(
      keepSecrets(root, prior, olds) as Values,
      this.toWire(compared, news, olds),
      this.definition.update ? requiresReplace : [""],
    );
    return { planned, settled, compared, prior, config, diff };
  }

  /** A refresh sends stored inputs, which no Check of this version has seen: what does not fit is dropped. */
  private configOf(news: Values): unknown {
    return read(this.root, this.engine.strip(this.type, news).inputs);
  }

  /** The config gets its secrets back from `news`, so that no diagnostic names a key inside one. */
  private async plan(
    { config, news, prior }: { config?: unknown; news?: Values; prior?: unknown },
    warn: Call["warn"],
  ): Promise<PlainPlan> {
    const result = await planPlain(this.root, keepSecrets(this.root, config, news), prior);
    report(result.diagnostics, warn);
    return result;
  }

  /** The resource exists by now, so even a failure carries its state. */
  private record(
    handler: string,
    id: string,
    base: unknown,
    outputs: unknown,
    failure: Error | undefined,
    news: Values,
    olds?: Values,
  ): Values {
    const diagnostics = new Diagnostics(this.root, news);
    const state = this.toWire(this.stateFrom(handler, id, base, outputs, diagnostics), news, olds);
    const problems = [...(failure ? [failure.message] : []), ...diagnostics.all.map(formatDiagnostic)];
    if (problems.length > 0) throw new InitFailure(problems.join("\n"), id, state);
    return state;
  }

  private stateFrom(
    handler: string,
    id: string,
    base: unknown,
    given: unknown,
    diagnostics: Diagnostics,
  ): unknown {
    if (!isRecord(given ?? {})) diagnostics.error([], `${handler} must return an object`);
    const outputs = isRecord(given) ? given : {};
    const state = { ...(base as Values), ...outputs, id: this.root.members?.has("id") ? id : undefined };
    return nullWriteOnly(
      this.root,
      withoutUnknowns(this.root, diagnostics.accept(handler, this.root, state, [])),
    );
  }

  private toWire(plain: unknown, news: unknown, olds?: unknown): Values {
    return hideSensitive(this.root, keepSecrets(this.root, plain, news, olds)) as Values;
  }

  /** A copy for a handler, whose own types the definition has checked. */
  private known(value: unknown): never {
    return structuredClone(withoutUnknowns(this.root, value)) as never;
  }

  private async context(call: Call, config?: unknown): Promise<Context<never> & { inputs: never }> {
    return { ...call, client: (await this.client()) as never, inputs: this.known(config) };
  }
}

async function attempt(handler: () => unknown): Promise<{ outputs: unknown; failure?: Error }> {
  try {
    return { outputs: await handler() };
  } catch (error) {
    if (isPartialFailure(error)) return { outputs: error.outputs, failure: error };
    throw error;
  }
}

/** Passes warnings on, and throws errors. */
export function report(diagnostics: readonly Diagnostic[], warn: Call["warn"]): void {
  const errors: string[] = [];
  for (const each of diagnostics) {
    if (each.severity === "warning") warn(formatDiagnostic(each));
    else errors.push(formatDiagnostic(each));
  }
  if (errors.length > 0) throw new Error(errors.join("\n"));
}
