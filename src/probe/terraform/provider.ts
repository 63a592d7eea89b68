import { createHash } from "node:crypto";
import { DestaleError, usage } from "../../base/errors";
import { mapMembers } from "../../base/objects";
import { didYouMean } from "../../base/spelling";
import type { Progress } from "../../plugins/sandbox/jobs";
import { shareOut, Supervisor, whyFailed } from "../../plugins/supervisor";
import type { RunOptions } from "../survey";
import { type FieldTree, treeOf } from "./fields";
import { ERROR_SEVERITY, launchProvider, type Protocol, type RunningBinary } from "./protocol";
import { madeUpSettings, providerConfig } from "./settings";
import { decode, encode } from "./values";

/** The provider's answer to PlanResourceChange for a made-up resource. Nothing is ever applied. */
export interface DryRun {
  planned: unknown;
  /** Dotted paths without indexes. One inside a set is cut short at the set. */
  replaced: Set<string>;
  /** The resource is built on the SDK, and not on the Plugin Framework. */
  legacy: boolean;
}

interface Complaint {
  severity: number;
  summary: string;
  detail: string;
}

/** Starting a large provider and reading its schema may take this many times the limit for one call. */
const PATIENCE = 5;

/** A Terraform provider binary: its schema, and copies of it to ask for dry runs. */
export class TerraformProvider {
  readonly warnings = new Set<string>();
  private configurable = true;

  private constructor(
    private readonly path: string,
    private readonly options: RunOptions,
    readonly protocol: Protocol,
    private readonly schemas: ReadonlyMap<string, { version: number; block: Uint8Array }>,
    private readonly config: unknown,
    private spare: RunningBinary | undefined,
  ) {}

  static async open(path: string, options: RunOptions, stub: string): Promise<TerraformProvider> {
    const timeoutMs = options.timeoutMs * PATIENCE;
    const first = await launchProvider(path, timeoutMs);
    const { client, protocol } = first;
    const schema = await orFailure(client.call(protocol.GetSchema, {}, { timeoutMs }));
    if (typeof schema === "string") throw new DestaleError("unreadable", `${path} gave no schema: ${schema}`);
    const schemas = new Map(Object.entries(schema.resources).sort(([a], [b]) => (a < b ? -1 : 1)));
    const [firstName = ""] = schemas.keys();
    const { top } = treeOf(protocol, schema.provider?.block ?? new Uint8Array());
    const names = top.map(({ name }) => name);
    const stranger = Object.keys(options.config ?? {}).find((name) => !names.includes(name));
    if (stranger !== undefined)
      throw usage(`${path} has no setting "${stranger}"${didYouMean(stranger, names)}`);
    const settings = { ...madeUpSettings(firstName.split("_")[0] ?? "", stub), ...options.config };
    return new TerraformProvider(path, options, protocol, schemas, providerConfig(top, settings), first);
  }

  /** By resource, what its schema says before any dry run. Equal digests in two releases mean the same attributes. */
  outline(): Record<string, { schemaVersion: number; digest: string; size: number }> {
    return mapMembers(Object.fromEntries(this.schemas), ({ version, block }) => ({
      schemaVersion: version,
      digest: createHash("sha256").update(block).digest("hex"),
      size: block.length,
    }));
  }

  private get wanted(): string[] {
    return [...this.schemas.keys()].filter((name) => this.options.only?.includes(name) ?? true);
  }

  /** Shares the resources out among the copies. The answers go by name. */
  async askEach<T>(
    ask: (resource: ProbedResource) => Promise<T>,
    progress: Progress,
    names = this.wanted,
  ): Promise<Record<string, T>> {
    const one = async (copy: Supervisor, name: string) =>
      [name, await ask(this.resource(name, copy))] as const;
    return Object.fromEntries(await shareOut(this.copies(), names, one, progress));
  }

  copies(): Supervisor[] {
    const { jobs, timeoutMs } = this.options;
    return Array.from({ length: jobs }, () => new Supervisor(() => this.start(), timeoutMs));
  }

  resource(name: string, copy: Supervisor): ProbedResource {
    const tree = treeOf(this.protocol, this.schemas.get(name)?.block ?? new Uint8Array());
    return new ProbedResource(name, tree, this.protocol, copy);
  }

  private async start(): Promise<RunningBinary> {
    const timeoutMs = this.options.timeoutMs * PATIENCE;
    const { spare } = this;
    this.spare = undefined;
    const running = spare ?? (await launchProvider(this.path, timeoutMs));
    if (!this.configurable) return running;
    const request = { terraformVersion: "1.11.0", config: encode(this.config) };
    const answer = await orFailure(running.client.call(this.protocol.Configure, request, { timeoutMs }));
    if (typeof answer !== "string") return running;
    this.warnings.add(`probed unconfigured (--config gives settings), since Configure failed: ${answer}`);
    this.configurable = false;
    await running.stop();
    return this.start();
  }
}

/** One resource type, on one copy of its provider. */
export class ProbedResource {
  /** Why the last dry run that failed did so. */
  failure: string | undefined;

  constructor(
    readonly name: string,
    readonly tree: FieldTree,
    private readonly protocol: Protocol,
    private readonly copy: Supervisor,
  ) {
    copy.forgive();
  }

  /** Asks what a create would do, or an update if there is a `prior` state. */
  async dryRun(
    config: Record<string, unknown>,
    prior?: Record<string, unknown>,
  ): Promise<DryRun | undefined> {
    if (this.copy.isExhausted) return undefined;
    const proposed = prior && "id" in prior ? { ...config, id: config.id ?? prior.id } : config;
    const request = { prior: encode(prior ?? null), proposed: encode(proposed), config: encode(config) };
    const answer = await orFailure(
      this.copy.call(this.protocol.PlanResourceChange, { type: this.name, ...request }),
    );
    if (typeof answer === "string" || !answer.planned?.msgpack.length) {
      this.failure = typeof answer === "string" ? answer : "the provider planned nothing";
      return undefined;
    }
    const paths = answer.requiresReplace.map(({ steps }) =>
      steps.flatMap(({ name }) => name ?? []).join("."),
    );
    return { planned: decode(answer.planned.msgpack), replaced: new Set(paths), legacy: answer.legacy };
  }

  /** The errors that the provider finds in a configuration. */
  async validate(config: Record<string, unknown>): Promise<string[]> {
    if (this.copy.isExhausted) return [];
    const request = { type: this.name, config: encode(config) };
    const answer = await this.copy.call(this.protocol.Validate, request).catch(whyFailed);
    return typeof answer === "string" ? [] : answer.diagnostics.filter(isError).map(textOf);
  }

  /** What the provider's state upgraders make of a state with that schema version, or their error. */
  async upgrade(json: string, version: number): Promise<{ state: unknown } | { error: string }> {
    if (this.copy.isExhausted) return { error: "the provider crashed or hung too often" };
    const request = { type: this.name, version, state: { json } };
    const answer = await this.copy.call(this.protocol.UpgradeResourceState, request).catch(whyFailed);
    if (typeof answer === "string") return { error: answer };
    const error = answer.diagnostics.find(isError);
    if (error || !answer.upgraded?.msgpack.length) return { error: error ? textOf(error) : "no state" };
    return { state: decode(answer.upgraded.msgpack) };
  }
}

/** The answer, or else why there is none, or its first error. */
async function orFailure<T extends { diagnostics: Complaint[] }>(call: Promise<T>): Promise<T | string> {
  const answer = await call.catch(whyFailed);
  const error = typeof answer !== "string" && answer.diagnostics.find(isError);
  return error ? textOf(error).slice(0, 400) : answer;
}

function isError({ severity }: Complaint): boolean {
  return severity === ERROR_SEVERITY;
}

function textOf({ summary, detail }: Complaint): string {
  return (detail ? `${summary}: ${detail}` : summary).replace(/\s+/g, " ");
}
