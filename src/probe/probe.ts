import { DestaleError, usage } from "../base/errors";
import { own } from "../base/objects";
import { byText } from "../base/order";
import { camelCase } from "../schema/names";
import type { Declarations } from "../schema/package/declarations";
import { pulumiPackage, resourcesWithoutMapping } from "../schema/package/release";
import type { ResourceSchema, Schema } from "../schema/types";
import { byVersion } from "../schema/version";
import type { Binary } from "../plugins/binaries";
import type { JobsModule, Progress } from "../plugins/sandbox/jobs";
import { hasNamespaces, inSandbox, NO_NAMESPACE } from "../plugins/sandbox/sandbox";
import { addAllowedValues } from "./allowed";
import type { jobs } from "./jobs";
import { asSurvey, inherit } from "./known";
import { merge, type SurveyedResources, settle, suspectsIn } from "./merge";
import { type ExaminedSuspect, FRAMEWORK_GAP, type RunOptions, type Survey, type Suspect } from "./survey";

const JOBS: JobsModule<typeof jobs> = "probe/jobs";

interface ProbeOptions extends RunOptions {
  /** The Pulumi provider's name and version, where the last binary's are not the right ones. */
  provider?: string | undefined;
  version?: string | undefined;
  /** Called as each step starts. */
  progress: (step: string) => Progress;
  warn: (message: string) => void;
  /** What some of the binaries are already known to say. Those are not started. */
  surveys?: ReadonlyMap<Askable, Survey>;
}

export interface Probed {
  schema: Schema;
  /** What could not be learnt, and why. */
  gaps: { source: string; resource: string; gap: string }[];
}

/** What can be asked about one version of a provider: its binary, or its npm SDK. */
type Askable = Binary | (Declarations & { kind: "sdk"; path: string });

const LABELS = { terraform: "terraform-provider-", pulumi: "pulumi-resource-", sdk: "the npm SDK of " };

function labelOf({ kind, name, version }: Askable): string {
  return `${LABELS[kind]}${name} ${version ?? ""}`.trim();
}

export function survey(
  subject: Askable,
  isTarget: boolean,
  options: RunOptions,
  progress: Progress,
): Promise<Survey> {
  if (subject.kind === "sdk") {
    return Promise.resolve({ resources: {}, complete: false, release: subject, warnings: [] });
  }
  const { path, kind } = subject;
  return inSandbox(JOBS, (sandbox) =>
    kind === "terraform"
      ? sandbox.run("surveyProvider", { path, options, isTarget }, progress)
      : sandbox.run("surveyPlugin", { path, options }, progress),
  );
}

export async function examine(
  { path, kind }: Askable,
  suspects: Suspect[],
  options: RunOptions,
  progress: Progress,
): Promise<ExaminedSuspect[]> {
  // A plugin's Check has already said whether it would supply each default.
  if (kind !== "terraform" || suspects.length === 0) return [];
  return inSandbox(JOBS, (sandbox) => sandbox.run("examine", { path, options, suspects }, progress));
}

export function outline({ path }: Binary, options: RunOptions) {
  return inSandbox(JOBS, (sandbox) => sandbox.run("outline", { path, options }));
}

/** One version of a provider: something to ask, or a schema that describes it. */
export type Version = Askable | Schema;

const isSchema = (version: Version): version is Schema => "format" in version;

/** A schema of the last version, which must be no schema itself. It knows the defaults of those before it. */
export async function probe(versions: readonly Version[], options: ProbeOptions): Promise<Probed> {
  const { jobs, timeoutMs, config, progress, warn } = options;
  const run = { jobs, timeoutMs, config };
  const target = versions.at(-1);
  if (!target) throw usage("nothing to probe");
  if (isSchema(target))
    throw usage("the last version is the one to probe, so it must be a binary or an SDK, and not a schema");
  const binaries = versions.filter((each): each is Askable => !isSchema(each));
  const known = versions.filter(isSchema);
  checkOrder(binaries);
  if (!options.surveys && binaries.some(({ kind }) => kind !== "sdk") && !hasNamespaces()) warn(NO_NAMESPACE);

  const gaps: Probed["gaps"] = [];
  async function surveyOne(binary: Askable): Promise<Survey> {
    const source = labelOf(binary);
    const result =
      options.surveys?.get(binary) ?? (await survey(binary, binary === target, run, progress(source)));
    if (!haveResourcesInCommon(result, result)) throw noResources(binary, result);
    for (const warning of result.warnings) warn(`${source}: ${warning}`);
    for (const [resource, { gap }] of Object.entries(result.resources))
      if (gap) gaps.push({ source, resource, gap });
    return result;
  }
  const surveys = new Map<Version, Survey>();
  for (const binary of binaries.slice(0, -1)) surveys.set(binary, await surveyOne(binary));
  const last = await surveyOne(target);
  if (last.ownSchema) return { schema: last.ownSchema, gaps: [] };
  const provider = options.provider ?? last.provider ?? target.name;
  const version = [options.version, last.version, target.version]
    .find((each) => /^v?\d/.test(each ?? ""))
    ?.replace(/^v/, "");
  for (const [name, resource] of Object.entries(last.resources))
    resource.token ??= dynamicToken(provider, name);
  for (const schema of known) {
    checkKnown(schema, provider, version);
    surveys.set(schema, asSurvey(schema, last));
  }

  const earlier = versions.slice(0, -1).flatMap((each) => surveys.get(each) ?? []);
  const isMapped = Object.keys(last.resources).length > 0;
  for (const [each, result] of surveys) {
    // Without a mapping, the target has no Terraform names by which to find a schema's resources.
    if (haveResourcesInCommon(result, last) || (isSchema(each) && !(isMapped && hasResources(each))))
      continue;
    throw usage(`${nameOf(each)} has no resource in common with ${labelOf(target)}`);
  }
  const resources = merge(earlier, last);
  settle(resources, await examine(target, suspectsIn(resources), run, progress("checking each change")));

  const sources = versions.flatMap((each) =>
    isSchema(each) ? (each.sources ?? nameOf(each)) : labelOf(each),
  );
  const schema: Schema = {
    format: 1,
    provider,
    ...(version && { version }),
    complete: last.complete,
    sources: [...new Set(sources)],
    resources: isMapped || !last.release ? byToken(resources) : resourcesWithoutMapping(last.release),
  };
  const releases = earlier.flatMap(({ release }) => release ?? []);
  if (last.release) schema.pulumi = pulumiPackage(last.release, releases, schema.resources);
  for (const resource of Object.values(resources)) {
    const { token = "", attributes, schemaVersion, allowedValues = {}, mends, gap } = resource;
    const type = own(schema.pulumi?.types ?? {}, token);
    if (!type) continue;
    addAllowedValues(type, attributes, allowedValues);
    if (mends?.length) type.mends = mends;
    if (schemaVersion !== undefined) type.schemaVersion = schemaVersion;
    // Where Check failed, the library is not known.
    if (!gap || gap === FRAMEWORK_GAP) type.builtOn = gap ? "framework" : "sdk";
  }
  for (const each of known.toReversed()) inherit(schema, each);
  return { schema, gaps };
}

/** By their Terraform names, or by their type tokens where a package is all that is known. */
export function haveResourcesInCommon(a: Survey, b: Survey): boolean {
  const namesIn = ({ resources, release }: Survey): string[] =>
    Object.keys({ ...resources, ...release?.resources });
  const names = new Set(namesIn(a));
  return namesIn(b).some((name) => names.has(name));
}

function hasResources({ resources }: Schema): boolean {
  return Object.keys(resources).length > 0;
}

function nameOf(version: Version): string {
  return isSchema(version)
    ? `a schema of ${version.provider} ${version.version ?? ""}`.trim()
    : labelOf(version);
}

/** An empty schema would cover the provider in name only, and a scan with it would find nothing. */
function noResources(binary: Askable, { warnings }: Survey): DestaleError {
  const advice =
    binary.name === "terraform-provider"
      ? ". It serves whichever Terraform provider a package names: probe that terraform-provider-NAME binary instead"
      : warnings.map((warning) => `. ${warning}`).join("");
  return new DestaleError("unreadable", `${binary.path} has no resources to probe${advice}`);
}

/** The wrong order would report each added default as a removed one. */
function checkOrder(binaries: readonly Askable[]): void {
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

function checkKnown(known: Schema, provider: string, version: string | undefined): void {
  if (known.provider !== provider) throw usage(`${nameOf(known)} does not describe ${provider}`);
  if (known.version && version && byVersion(known.version, version) > 0) {
    throw usage(`${nameOf(known)} is newer than ${version}, the version to probe: give the oldest first`);
  }
}

function byToken(resources: SurveyedResources): Record<string, ResourceSchema> {
  const entries = Object.entries(resources).map(
    ([terraformName, { token = "", attributes }]) => [token, { terraformName, attributes }] as const,
  );
  return Object.fromEntries(entries.sort(([a], [b]) => byText(a, b)));
}

/** The token that `pulumi package add terraform-provider` gives a resource. */
function dynamicToken(provider: string, terraformName: string): string {
  const name = camelCase(terraformName.slice(terraformName.indexOf("_") + 1));
  return `${provider}:index/${name}:${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}
