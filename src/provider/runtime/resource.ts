import { own } from "../../base/objects";
import { formatDiagnostic } from "../../planning/diagnostics";
import { hasSecret, type Plain, unmarked, type WireObject } from "../../planning/forms";
import { planPlain } from "../../planning/plan";
import { read } from "../../planning/read";
import { hideSensitive, isSensitive, keepSecrets, leavesOf, secretsAmong } from "../../planning/secrets";
import { Redactor } from "../../planning/redaction";
import type { Spec } from "../../planning/spec";
import { childAt } from "../../planning/values";
import { UNKNOWN } from "../../pulumi/special-values";
import { formatPath } from "../../pulumi/property-paths";
import { check } from "../check/check";
import type { CheckContext } from "../check/types";
import { InitFailure } from "../failure";
import type { AnyResource } from "../types";
import { changedKeys, Upgrader } from "../upgrades/upgrader";
import { type HostCall, HandlerCall, type HandlerResult, report } from "./call";
import { detailsOf, diffStates, kindOf } from "./diff";
import { conformPrior, conformResult, contradictions } from "./equivalence";
import { withPriorAt } from "./ignore";
import type { ProviderRuntime } from "./provider";
import { getsAnotherId, type Recorded } from "./replacement";
import { arrivingDefaults, inputsFor, settle } from "./states";

interface ChangeRequest {
  id: string;
  /** The old outputs. */
  olds: WireObject;
  news: WireObject;
  oldInputs?: WireObject | undefined;
  ignoreChanges?: readonly string[];
}

/** One call about one resource, from any host. */
export class ResourceCall {
  private readonly definition: AnyResource;
  private readonly root: Spec;
  private readonly upgrader: Upgrader;

  constructor(
    private readonly provider: ProviderRuntime,
    private readonly type: string,
    private readonly call: HostCall,
  ) {
    const found = provider.compiled.resources.get(type);
    if (!found) throw new Error(`${provider.title} has no resource type "${type}"`);
    this.definition = found.definition;
    this.root = found.root;
    this.upgrader = new Upgrader(found.root, found.steps, provider.title, call.hasUnmarked);
  }

  async check(stored: WireObject | undefined, given: WireObject, context: CheckContext & { urn?: string }) {
    const { root, upgrader, call } = this;
    const { recordSchemaDefaults } = this.provider.definition;
    const olds = stored && upgrader.inputs(stored);
    const news = upgrader.withLostRequired(upgrader.program(given, call.warn), olds ?? {});
    const request = { ...call, ...context, news, config: this.provider.config, recordSchemaDefaults };
    const { inputs, failures } = await check(root, olds, request, call.warn);
    call.ledger?.noteCheck(this.type, call.urn, Object.keys(stored ?? {}).length > 0);
    return { inputs: upgrader.stamp(inputs), failures };
  }

  async diff(change: ChangeRequest) {
    const { call } = this;
    const { diff, compared, prior, config, news } = await this.planChange(change, call.warn);
    call.ledger?.noteDiff(this.recorded(change.id), diff.replaces.length > 0);
    // The CLI shows a diff against the new inputs, where a default is not: it would look like a deletion.
    for (const [path, spec] of arrivingDefaults(this.root, compared, config, prior)) {
      const value = isSensitive(spec) ? undefined : spec.default?.value;
      const shown = value === undefined ? "" : `, ${JSON.stringify(value)}`;
      call.warn(`${formatPath(path)} changes to its default${shown}`);
    }
    // Any change may replace, since a program can ask for that with `replaceOnChanges`.
    const old = { id: change.id, name: call.name };
    const { deleteBeforeReplace = !getsAnotherId(this.root, old, news, compared, prior) } = this.definition;
    return { ...diff, deleteBeforeReplace: diff.diffs.length > 0 && deleteBeforeReplace };
  }

  async create(checked: WireObject, preview: boolean): Promise<{ id: string; state: WireObject }> {
    const { call } = this;
    const news = this.upgrader.inputs(checked);
    const config = read(this.root, this.stripped(news));
    const { planned } = await this.plan({ config, news });
    const handler = this.handlerCall(news);
    if (preview) return { id: "", state: handler.toWire(planned) };

    const inputs = handler.argument(config);
    const outcome = await handler.run(
      (context) => this.definition.create(handler.argument(planned), { ...context, inputs }),
      true,
    );
    const id = childAt(outcome.result, "id");
    if (typeof id !== "string" || id === "") {
      throw new Error(
        outcome.failure ?? `the create of ${this.type} must return an id, as a string that is not empty`,
      );
    }
    call.ledger?.noteCreated(this.recorded(id));
    if (secretsAmong(handler.given, "string").has(id))
      call.warn("the ID is a secret, and Pulumi stores every ID in plain text");
    return { id, state: this.record("create", handler, outcome, { id, base: planned, planned, config }) };
  }

  async update(change: ChangeRequest, preview: boolean): Promise<WireObject> {
    const { id } = change;
    // Diff has given this plan's warnings.
    const plan = await this.planChange(change, () => {});
    const { planned, settled, prior, config, news, olds, onlyStorage } = plan;
    const handler = this.handlerCall(news, olds, id);
    const { update } = this.definition;
    let state: WireObject;
    if (onlyStorage || !update)
      state = this.upgrader.stamp(handler.toWire(conformResult(this.root, prior, config)));
    else if (preview) state = handler.toWire(planned);
    else {
      const next = handler.argument(planned);
      const old = handler.argument(prior);
      const inputs = handler.argument(config);
      const outcome = await handler.run(
        (context) => update.call(this.definition, id, next, old, { ...context, inputs }),
        true,
      );
      const base = outcome.failure === undefined ? settled : prior;
      state = this.record("update", handler, outcome, { id, base, planned, config });
    }
    this.call.ledger?.noteStored(this.recorded(id));
    return state;
  }

  /** Undefined when the resource is gone. With no stored inputs, it is an import or a lookup. */
  async read(givenId: string, stored: WireObject, storedInputs: WireObject | undefined) {
    const { root, upgrader, definition, call } = this;
    // A lookup's values come from the program, and so are in the present form.
    const olds = storedInputs ? upgrader.outputs(stored) : stored;
    const inputs = storedInputs && this.stripped(upgrader.inputs(storedInputs));
    if (!definition.read) {
      if (inputs) return { id: givenId, state: upgrader.stamp(olds), inputs: upgrader.stamp(inputs) };
      throw new Error(`${this.type} has no read, so it cannot be imported or looked up`);
    }
    const prior = read(root, olds);
    const handler = this.handlerCall(inputs, olds, givenId);
    const { result } = await handler.run((context) =>
      definition.read?.(givenId, handler.argument(prior), context),
    );
    if (result == null) return undefined;

    // An import may name the object in any way that `read` understands.
    const foundId = inputs ? undefined : childAt(result, "id");
    const id = typeof foundId === "string" && foundId !== "" ? foundId : givenId;
    const found = handler.stateFrom("read", {}, result, id);
    report(found.problems, call.warn);
    if (inputs) upgrader.refuseLoss(olds, found.state);
    const config = inputs && Object.keys(inputs).length > 0 ? read(root, inputs) : prior;
    const plain = conformResult(root, conformResult(root, found.state, prior), config);
    const state = upgrader.stamp(handler.toWire(plain));
    call.ledger?.noteStored(this.recorded(id));
    return { id, state, inputs: upgrader.stamp(inputs ?? handler.toWire(inputsFor(root, plain))) };
  }

  async delete(id: string, stored: WireObject): Promise<void> {
    const olds = this.upgrader.outputs(stored);
    if (this.call.ledger?.isTakenOver(this.recorded(id))) {
      return this.call.warn(
        "not deleted, since the resource that takes its place has the same ID. " +
          "If they are two objects, delete the old one by hand",
      );
    }
    const prior = read(this.root, olds);
    await this.plan({ prior, olds });
    if (!this.definition.delete) return;
    this.upgrader.refuseLoss(olds, {});
    const handler = this.handlerCall(undefined, olds, id);
    await handler.run((context) => this.definition.delete?.(id, handler.argument(prior), context));
  }

  /** Diff and Update share this, and so see the same upgraded and stripped inputs. */
  private async planChange(change: ChangeRequest, warn: HostCall["warn"]) {
    const { root, upgrader } = this;
    const [olds, news] = [upgrader.outputs(change.olds), upgrader.inputs(change.news)];
    const oldConfig = change.oldInputs && read(root, upgrader.inputs(change.oldInputs));
    const ignored = upgrader.paths(change.ignoreChanges ?? []);
    const stored = read(root, olds);
    // A refresh sends stored inputs, which no Check of this version has seen: what does not fit is dropped.
    const config = withPriorAt(root, read(root, this.stripped(news)), stored, ignored);
    const prior = conformPrior(root, stored, config, oldConfig);

    const { planned, marked, requiresReplace } = await this.plan({ config, news, prior, olds }, warn);
    const settled = settle(root, planned, config, prior, oldConfig ?? UNKNOWN);
    // If the plan itself marked nothing unknown, an unknown in it is a modifier's way to ask for an update.
    const compared = withPriorAt(root, marked ? settled : planned, prior, ignored);
    const before = keepSecrets(root, prior, olds) as WireObject;
    const after = hideSensitive(root, keepSecrets(root, compared, news, olds)) as WireObject;
    // A resource that cannot be updated is replaced on any change.
    const replacing = this.definition.update ? requiresReplace : [""];
    const changes = diffStates(root, before, after, read(root, news), replacing);
    // A replacement may be due only to the null, and its deletion needs the whole state.
    upgrader.refuseLoss(olds, changes.some(({ replaces }) => replaces) ? {} : config);

    // The engine keeps the old outputs of an unchanged resource. So it takes an update to store them in an
    // upgraded form, or to hide a value that has become secret. The real resource need not hear of that.
    const countOpen = (values: WireObject, name: string) => leavesOf(own(values, name), false).length;
    const becomesSecret = (name: string) =>
      hasSecret(own(after, name)) && countOpen(after, name) < countOpen(before, name);
    const rewritten = [
      ...changedKeys(change.olds, olds),
      ...(this.call.hasUnmarked ? [] : Object.keys(after).filter(becomesSecret)),
    ];
    const onlyStorage = changes.length === 0 && rewritten.length > 0;
    for (const name of rewritten) {
      if (changes.some(({ shown }) => shown[0] === name)) continue;
      const kind = kindOf(own(change.olds, name) == null, own(after, name) == null);
      changes.push({ shown: [name], kind, replaces: false });
    }
    return { planned, settled, compared, prior, config, news, olds, diff: detailsOf(changes), onlyStorage };
  }

  private stripped(inputs: WireObject): WireObject {
    return this.provider.engine.strip(this.type, inputs).inputs;
  }

  /** The config gets its secrets back from `news`, so that no diagnostic names a key inside one. */
  private async plan(
    { config, news, prior, olds }: { config?: Plain; news?: WireObject; prior?: Plain; olds?: WireObject },
    warn = this.call.warn,
  ) {
    const { root, call } = this;
    const redactor = new Redactor(root, { values: [news, olds], hasUnmarked: call.hasUnmarked });
    const result = await planPlain(root, keepSecrets(root, config, news), unmarked(prior), redactor);
    report(result.diagnostics, warn);
    return result;
  }

  /** The resource exists by now, so even a failure carries its state. */
  private record(
    name: string,
    handler: HandlerCall,
    { result, failure }: HandlerResult,
    { id, base, planned, config }: { id: string; base: Plain; planned: Plain; config: Plain },
  ): WireObject {
    const { root } = this;
    const found = handler.stateFrom(name, base, result, id);
    const plain = conformResult(root, conformResult(root, found.state, planned), config);
    const state = this.upgrader.stamp(handler.toWire(plain));
    const problems = [...(failure === undefined ? [] : [failure]), ...found.problems.map(formatDiagnostic)];
    if (problems.length > 0) throw new InitFailure(problems.join("\n"), id, state);
    for (const path of contradictions(root, planned, plain)) {
      this.call.warn(
        `${formatPath(path)}: ${name} returned another value than was planned, so the next preview may show a change. ` +
          "If the two mean the same, the provider should give the attribute a compareBy",
      );
    }
    return state;
  }

  private handlerCall(news: WireObject | undefined, olds?: WireObject, id?: string): HandlerCall {
    return new HandlerCall(this.root, this.provider, this.call, news, olds, id);
  }

  private recorded(id: string): Recorded {
    return { type: this.type, urn: this.call.urn, id };
  }
}
