import { createEngine } from "../../engine/engine";
import { type Spec, resourceSpec } from "../../planning/spec";
import { read } from "../../planning/read";
import type { Values } from "../../planning/wire";
import type { ResourceSchema } from "../../schema/types";
import { check } from "../check/check";
import type { CheckContext, CheckResult } from "../check/types";
import { configSpec, resourcesOf, schemaOf } from "../define";
import type { Provider } from "../types";
import { resolveConfig } from "./config";
import { ResourceRuntime } from "./resource";
import { withoutUnknowns } from "./states";

/** A running provider, for any host. */
export class ProviderRuntime {
  readonly configSpec: Spec;
  private readonly resources = new Map<string, () => ResourceRuntime>();
  private config: Values = {};
  private client: Promise<unknown> | undefined;

  constructor(private readonly provider: Provider) {
    const schema = schemaOf(provider);
    const engine = createEngine(schema);
    this.configSpec = configSpec(provider);
    for (const [type, definition] of resourcesOf(provider)) {
      let runtime: ResourceRuntime | undefined;
      const root = () => resourceSpec(schema.resources[type] as ResourceSchema, true);
      const make = () => new ResourceRuntime(type, definition, root(), engine, () => this.connect());
      this.resources.set(type, () => (runtime ??= make()));
    }
  }

  async configure(given: Values): Promise<void> {
    this.config = await resolveConfig(this.configSpec, given);
    this.client = undefined;
  }

  resource(type: string): ResourceRuntime {
    const get = this.resources.get(type);
    if (get) return get();
    throw new Error(`${this.provider.name} ${this.provider.version} has no resource type "${type}"`);
  }

  check(type: string, urn: string, olds: unknown, news: Values, context: CheckContext): Promise<CheckResult> {
    const { recordSchemaDefaults } = this.provider;
    const request = { ...context, urn, news, config: this.config, recordSchemaDefaults };
    return check(this.resource(type).root, olds, request);
  }

  /** Put off until a handler needs it, so that a preview needs no connection. */
  private connect(): Promise<unknown> {
    const config = withoutUnknowns(this.configSpec, read(this.configSpec, this.config));
    const { configure = () => config } = this.provider;
    return (this.client ??= Promise.resolve(config as never).then(configure));
  }
}
