import { createEngine } from "../../engine/engine";
import type { Engine } from "../../engine/types";
import type { PlainObject, WireObject } from "../../planning/forms";
import { planPlain } from "../../planning/plan";
import { read } from "../../planning/read";
import { holds, isUnknown } from "../../pulumi/special-values";
import { check } from "../check/check";
import { type CompiledProvider, compileProvider } from "../define";
import type { Provider } from "../types";
import { HandlerCall, type HostCall, report } from "./call";
import { resolveConfig } from "./config";
import { withoutUnknowns } from "./states";

/** A running provider, for any host. */
export class ProviderRuntime {
  readonly compiled: CompiledProvider;
  readonly engine: Engine;
  readonly title: string;
  /** The author's functions. */
  readonly code: readonly unknown[];
  config: WireObject = {};
  /** A handler has held a secret. The client or the service may quote it in the error of any later one. */
  hasHeldSecret = false;
  private connecting: Promise<unknown> | undefined;

  constructor(readonly definition: Provider) {
    const { name, version, resources, functions } = definition;
    this.compiled = compileProvider(definition);
    this.engine = createEngine(this.compiled.schema);
    this.title = `${name} ${version}`;
    const parts = [definition, ...Object.values({ ...resources, ...functions })];
    this.code = parts.flatMap((each) => Object.values(each) as unknown[]);
  }

  async configure(given: WireObject): Promise<void> {
    this.config = await resolveConfig(this.compiled.config, given);
    this.connecting = undefined;
  }

  /** Put off until a handler needs it, so that a preview needs no connection. */
  client(): Promise<unknown> {
    const config = withoutUnknowns(this.compiled.config, read(this.compiled.config, this.config));
    const { configure = () => config } = this.definition;
    return (this.connecting ??= Promise.resolve(config as never).then(configure));
  }

  /** A function's arguments are checked and defaulted as a new resource's inputs are. */
  async invoke(name: string, news: WireObject, call: HostCall) {
    const found = this.compiled.functions.get(name);
    if (!found) throw new Error(`${this.title} has no function "${name}"`);
    const { definition, root } = found;
    const request = { urn: "", name, news, config: this.config };
    const { inputs, failures } = await check(root, undefined, request, call.warn);
    if (failures.length > 0) return { failures };

    const { planned, diagnostics } = await planPlain(root, inputs, undefined);
    report(diagnostics, call.warn);
    const handler = new HandlerCall(root, this, { ...call, name }, inputs);
    if (holds(inputs, isUnknown)) return { result: handler.toWire(planned), failures };

    // A plan has no write-only values, and a function has no other way to get them.
    const given = { ...(read(root, inputs) as PlainObject), ...planned };
    const { result } = await handler.run((context) => definition.invoke(handler.argument(given), context));
    const { state, problems } = handler.stateFrom("invoke", planned, result);
    report(problems, call.warn);
    return { result: handler.toWire(state), failures };
  }
}
