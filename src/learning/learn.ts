// Makes the schema of an installed plugin. Only the versions before it can show which defaults it has lost,
// so it is joined with the newest bundle before it, and with every earlier plugin that is newer than that bundle.

import { availableParallelism } from "node:os";
import { messageOf } from "../base/errors";
import { mapMembers, own } from "../base/objects";
import { type Binary, installCommand, type InstalledPlugin, installedVersions } from "../plugins/binaries";
import type { Progress } from "../plugins/sandbox/jobs";
import { hasNamespaces, NO_NAMESPACE } from "../plugins/sandbox/sandbox";
import { haveResourcesInCommon, probe, survey } from "../probe/probe";
import { CHECK_FAILED, FRAMEWORK_GAP, GET_SCHEMA_FAILED } from "../probe/survey";
import type { Survey, SurveyedResource } from "../probe/survey";
import { type BundledSchema, bundleFor, bundlesOf } from "../schema/bundled";
import type { Schema } from "../schema/types";
import { byVersion } from "../schema/version";
import { Cache } from "./cache";

export interface Listener {
  /** Called as each plugin starts. */
  progress: (step: string) => Progress;
  warn: (message: string) => void;
}

export interface Learnt {
  schema: Schema;
  /**
   * A warning for each of these versions whose defaults the schema does not know, with the command that installs
   * it. They are the provider's versions in the states, with null for one that a state does not record.
   */
  warningsFor(inUse: readonly (string | null)[]): string[];
}

const RUN = { jobs: Math.min(availableParallelism(), 4), timeoutMs: 60_000 };

export class Learner {
  private readonly cache: Cache;

  constructor(private readonly listener: Listener) {
    this.cache = new Cache(this.listener.warn);
  }

  async learn(target: InstalledPlugin): Promise<Learnt> {
    const { name } = target;
    const bundle = bundlesOf(name).find(({ version }) => byVersion(version, target.version) <= 0);
    // A bundle knows the defaults of the releases before it.
    const needsAsking = (version: string): boolean =>
      byVersion(version, target.version) < 0 && (!bundle || byVersion(version, bundle.version) > 0);
    const earlier = installedVersions(name).filter(({ version }) => needsAsking(version));
    const digests = await Promise.all([...earlier, target].map(({ path }) => this.cache.digestOf(path)));
    const madeFrom = [digests, earlier.map(({ version }) => version), bundle?.version, bundle?.sources];
    const { kept, keep } = this.cache.entry<Joined>(`schema-${name}-${target.version}`, madeFrom);
    const joined = kept ?? (await this.join(target, earlier, bundle));
    if (!kept && joined.isFinal) await keep(joined);

    const warningsFor: Learnt["warningsFor"] = (versions) =>
      [...new Set(versions.flatMap((version) => version?.replace(/^v/, "") ?? []))]
        .filter((version) => joined.hasDefaults && needsAsking(version))
        .filter((version) => !earlier.some((plugin) => plugin.version === version))
        .sort(byVersion)
        .map(
          (version) =>
            `the states use ${name} ${version}, which is not installed, so a default that only it had cannot be told ` +
            `from a live one, and is kept. Get it with: ${installCommand(name, version)}`,
        );
    return { schema: joined.schema, warningsFor };
  }

  private async join(
    target: InstalledPlugin,
    installed: readonly InstalledPlugin[],
    bundle: BundledSchema | undefined,
  ): Promise<Joined> {
    const last = await this.surveyOf(target);
    const hasDefaults = Object.keys(last.resources).length > 0;
    // With no defaults to trace, the past only tells what a removed input is now called.
    const earlier = hasDefaults ? installed : installed.slice(-1);
    const surveys = new Map<Binary, Survey>([[target, last]]);
    let isFinal = hasNoFailure(last);
    for (const plugin of earlier) {
      try {
        const each = await this.surveyOf(plugin);
        isFinal &&= hasNoFailure(each);
        if (haveResourcesInCommon(each, last)) surveys.set(plugin, each);
      } catch (error) {
        isFinal = false;
        this.listener.warn(`nothing was learnt from ${plugin.name} ${plugin.version}: ${messageOf(error)}`);
      }
    }
    const past = [...(bundle ? [bundle.whole()] : []), ...earlier.filter((plugin) => surveys.has(plugin))];
    const options = { ...RUN, ...this.listener, surveys, version: target.version };
    const { schema } = await probe([...past, target], options);
    return { schema: withBundledFramework(schema, last, target), hasDefaults, isFinal };
  }

  /** A failure is never taken for the plugin's answer: each run asks again about the resources that had one. */
  private async surveyOf(plugin: InstalledPlugin): Promise<Survey> {
    const { name, version, path } = plugin;
    const { kept, keep } = this.cache.entry<Survey>(
      `survey-${name}-${version}`,
      await this.cache.digestOf(path),
    );
    const only = kept && failedResources(kept);
    if (kept && only?.length === 0) return kept;
    if (!hasNamespaces()) this.listener.warn(NO_NAMESPACE);
    const progress = this.listener.progress(`learning ${name} ${version} from its plugin`);
    const fresh = await survey(plugin, true, { ...RUN, only }, progress);
    const isFramework = ({ gap }: SurveyedResource): boolean => gap === FRAMEWORK_GAP;
    const resources = { ...kept?.resources, ...fresh.resources };
    const result = {
      ...fresh,
      resources,
      complete: fresh.complete && !Object.values(resources).some(isFramework),
    };
    if (!getSchemaFailed(result)) await keep(result);
    return result;
  }
}

interface Joined {
  schema: Schema;
  /** The target is bridged from Terraform. */
  hasDefaults: boolean;
  /** No call failed, so asking again would give the same. */
  isFinal: boolean;
}

function failedResources({ resources }: Survey): string[] {
  return Object.keys(resources).filter((name) => resources[name]?.gap?.startsWith(CHECK_FAILED));
}

function getSchemaFailed({ warnings }: Survey): boolean {
  return warnings.some((warning) => warning.startsWith(GET_SCHEMA_FAILED));
}

function hasNoFailure(result: Survey): boolean {
  return failedResources(result).length === 0 && !getSchemaFailed(result);
}

/** Check tells nothing of a Plugin Framework resource's defaults, so there the bundle judges, as it does with no plugin. */
function withBundledFramework(schema: Schema, survey: Survey, target: InstalledPlugin): Schema {
  const bundle = bundleFor(target.name, target.version);
  if (!bundle || schema.complete) return schema;
  const resources = mapMembers(schema.resources, (resource, token) => {
    const gap = own(survey.resources, resource.terraformName ?? "")?.gap;
    return (gap === FRAMEWORK_GAP && bundle.resource(token)) || resource;
  });
  return { ...schema, resources };
}
