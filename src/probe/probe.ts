import { usage } from "../base/errors";
import { camelCase } from "../schema/names";
import type { ResourceSchema, Schema } from "../schema/types";
import { type Binary, byVersion } from "../plugins/binaries";
import type { JobsModule } from "../plugins/sandbox/jobs";
import { hasNamespaces, inSandbox, NO_NAMESPACE } from "../plugins/sandbox/sandbox";
import type { jobs } from "./jobs";
import { merge, type Resources, settle, suspectsIn } from "./merge";
import type { Examined, Progress, RunOptions, Survey, Suspect } from "./survey";

const JOBS: JobsModule<typeof jobs> = "probe/jobs";

export interface ProbeOptions extends RunOptions {
  /** The Pulumi provider's name and version, where the last binary's are not the right ones. */
  provider?: string | undefined;
  version?: string | undefined;
  /** Called as each step starts. */
  progress: (step: string) => Progress;
  warn: (message: string) => void;
}

export interface Probed {
  schema: Schema;
  /** What could not be learnt, and why. */
  gaps: { source: string; resource: string; gap: string }[];
}

export function labelOf({ kind, name, version }: Binary): string {
  const program = `${kind === "terraform" ? "terraform-provider" : "pulumi-resource"}-${name}`;
  return version ? `${program} ${version}` : program;
}

export function survey(
  binary: Binary,
  isTarget: boolean,
  options: RunOptions,
  progress: Progress,
): Promise<Survey> {
  const { path, kind } = binary;
  return inSandbox(JOBS, (sandbox) =>
    kind === "terraform"
      ? sandbox.run("surveyProvider", { path, options, isTarget }, progress)
      : sandbox.run("surveyPlugin", { path, options }, progress),
  );
}

export async function examine(
  { path, kind }: Binary,
  suspects: Suspect[],
  options: RunOptions,
  progress: Progress,
): Promise<Examined[]> {
  // A plugin's Check has already said whether it would supply each default.
  if (kind === "pulumi" || suspects.length === 0) return [];
  return inSandbox(JOBS, (sandbox) => sandbox.run("examine", { path, options, suspects }, progress));
}

/** A schema of the last binary, which knows the defaults of those before it. */
export async function probe(binaries: readonly Binary[], options: ProbeOptions): Promise<Probed> {
  const { jobs, timeoutMs, config, progress, warn } = options;
  const run = { jobs, timeoutMs, config };
  const target = binaries.at(-1);
  if (!target) throw usage("nothing to probe");
  checkOrder(binaries);
  if (!hasNamespaces()) warn(NO_NAMESPACE);

  const gaps: Probed["gaps"] = [];
  async function surveyOne(binary: Binary): Promise<Survey> {
    const source = labelOf(binary);
    const result = await survey(binary, binary === target, run, progress(source));
    for (const warning of result.warnings) warn(`${source}: ${warning}`);
    for (const [resource, { gap }] of Object.entries(result.resources))
      if (gap) gaps.push({ source, resource, gap });
    return result;
  }
  const earlier: Survey[] = [];
  for (const binary of binaries.slice(0, -1)) earlier.push(await surveyOne(binary));
  const last = await surveyOne(target);
  const resources = merge(earlier, last);
  settle(resources, await examine(target, suspectsIn(resources), run, progress("checking each change")));

  const provider = options.provider ?? last.provider ?? target.name;
  const version = [options.version, last.version, target.version].find((each) => /^v?\d/.test(each ?? ""));
  const schema: Schema = {
    format: 1,
    provider,
    ...(version && { version: version.replace(/^v/, "") }),
    complete: last.complete,
    sources: binaries.map(labelOf),
    resources: byToken(resources, provider),
  };
  return { schema, gaps };
}

/** The wrong order would report each added default as a removed one. */
function checkOrder(binaries: readonly Binary[]): void {
  for (const [index, later] of binaries.entries()) {
    for (const first of binaries.slice(0, index)) {
      if (first.kind !== later.kind) continue;
      const pair = `${labelOf(first)} and ${labelOf(later)}`;
      if (first.name !== later.name) throw usage(`${pair} are different providers`);
      if (first.version && later.version && byVersion(first.version, later.version) > 0) {
        throw usage(`${pair} are in the wrong order: give the oldest first`);
      }
    }
  }
}

function byToken(resources: Resources, provider: string): Record<string, ResourceSchema> {
  const entries = Object.entries(resources).map(
    ([terraformName, { token, attributes }]) =>
      [token ?? dynamicToken(provider, terraformName), { terraformName, attributes }] as const,
  );
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The token that `pulumi package add terraform-provider` gives a resource. */
function dynamicToken(provider: string, terraformName: string): string {
  const name = camelCase(terraformName.slice(terraformName.indexOf("_") + 1));
  return `${provider}:index/${name}:${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}
