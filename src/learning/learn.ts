// Makes the schema of an installed plugin. Only the versions before it can show which defaults it has lost,
// so it is joined with the plugins that wrote the states, and with what is bundled.

import { availableParallelism } from "node:os";
import { messageOf } from "../base/errors";
import { mapMembers, own } from "../base/objects";
import {
  type Binary,
  byVersion,
  installCommand,
  type InstalledPlugin,
  installedVersions,
} from "../plugins/binaries";
import { hasNamespaces, NO_NAMESPACE } from "../plugins/sandbox/sandbox";
import { probe, type Probed, survey } from "../probe/probe";
import type { Progress, Survey } from "../probe/survey";
import { BUNDLED_PROVIDERS, bundledNames, BundledSchema, bundleFor } from "../schema/bundled";
import type { Schema } from "../schema/types";
import { Cache } from "./cache";

export interface Listener {
  /** Called as each plugin starts. */
  progress: (step: string) => Progress;
  warn: (message: string) => void;
}

export interface Learnt {
  schema: Schema;
  /** False if a version that wrote the states could not be asked, or no earlier version is known at all. */
  knowsThePast: boolean;
}

const RUN = { jobs: Math.min(availableParallelism(), 4), timeoutMs: 60_000 };

export class Learner {
  private readonly cache: Cache;

  constructor(private readonly listener: Listener) {
    this.cache = new Cache(this.listener.warn);
  }

  /** `inUse` are the provider's versions in the states, with null for one that a state does not record. */
  async learn(target: InstalledPlugin, inUse: readonly (string | null)[]): Promise<Learnt> {
    const bundle = newestBundleUpTo(target);
    const { earlier, isAllThere } = this.earlierPlugins(target, inUse, bundle);
    const digests = await Promise.all([...earlier, target].map(({ path }) => this.cache.digestOf(path)));
    const madeFrom = [digests, earlier.map(({ version }) => version), bundle?.version, bundle?.sources];
    const { schema, isWhole } = await this.cache.get(
      `schema-${target.name}-${target.version}`,
      madeFrom,
      () => this.join(target, earlier, bundle),
      (joined) => joined.isWhole,
    );
    return { schema, knowsThePast: isAllThere && isWhole };
  }

  private earlierPlugins(
    { name, version: target }: InstalledPlugin,
    inUse: readonly (string | null)[],
    bundle: BundledSchema | undefined,
  ): { earlier: InstalledPlugin[]; isAllThere: boolean } {
    const isEarlier = (version: string): boolean => byVersion(version, target) < 0;
    const named = [...new Set(inUse.flatMap((version) => version?.replace(/^v/, "") ?? []))].filter(
      isEarlier,
    );
    const installed = installedVersions(name).filter(({ version }) => isEarlier(version));
    let earlier = installed.filter(({ version }) => named.includes(version) || inUse.includes(null));
    // An upgrade that failed has recorded the new version, while the inputs are still the old one's.
    if (earlier.length + named.length === 0 && !bundle) earlier = installed.slice(-1);
    const missing = named
      .filter((version) => !earlier.some((plugin) => plugin.version === version))
      // A bundle knows the defaults of the releases before it.
      .filter((version) => !bundle || byVersion(version, bundle.version) > 0);
    for (const version of missing.sort(byVersion)) {
      this.listener.warn(
        `the states use ${name} ${version}, which is not installed, so a default that only it had cannot be told ` +
          `from a live one, and is kept. Get it with: ${installCommand(name, version)}`,
      );
    }
    return { earlier, isAllThere: missing.length === 0 && (earlier.length > 0 || bundle !== undefined) };
  }

  /** A result that is not whole may be better next time, so it is not kept. */
  private async join(
    target: InstalledPlugin,
    earlier: readonly InstalledPlugin[],
    bundle: BundledSchema | undefined,
  ): Promise<{ schema: Schema; isWhole: boolean }> {
    const surveys = new Map<Binary, Survey>([[target, await this.surveyOf(target)]]);
    for (const plugin of earlier) {
      try {
        surveys.set(plugin, await this.surveyOf(plugin));
      } catch (error) {
        this.listener.warn(`nothing was learnt from ${plugin.name} ${plugin.version}: ${messageOf(error)}`);
      }
    }
    const past = [...earlier.filter((plugin) => surveys.has(plugin)), ...(bundle ? [bundle.whole()] : [])];
    past.sort((a, b) => byVersion(a.version ?? "", b.version ?? ""));
    const options = { ...RUN, ...this.listener, surveys, version: target.version };
    const probed = await probe([...past, target], options);
    const isWhole = surveys.size > earlier.length && [...surveys.values()].every(wasNeverCutShort);
    return { schema: withBundledFramework(probed, surveys.get(target), target), isWhole };
  }

  private async surveyOf(plugin: InstalledPlugin): Promise<Survey> {
    const { name, version, path } = plugin;
    const ask = (): Promise<Survey> => {
      if (!hasNamespaces()) this.listener.warn(NO_NAMESPACE);
      return survey(plugin, true, RUN, this.listener.progress(`learning ${name} ${version} from its plugin`));
    };
    const digest = await this.cache.digestOf(path);
    return this.cache.get(`survey-${name}-${version}`, digest, ask, wasNeverCutShort);
  }
}

function newestBundleUpTo({ name, version }: InstalledPlugin): BundledSchema | undefined {
  const names = BUNDLED_PROVIDERS.includes(name) ? bundledNames() : [];
  return names
    .map((each) => new BundledSchema(each))
    .find((bundle) => bundle.provider === name && byVersion(bundle.version, version) <= 0);
}

/** A hang or a crash may be the machine's doing, as when it runs out of memory. */
function wasNeverCutShort({ resources, warnings }: Survey): boolean {
  const gaps = Object.values(resources).map(({ gap = "" }) => gap);
  return ![...gaps, ...warnings].some((each) => /the provider (hung|crashed)$/.test(each));
}

/** Check tells nothing of a Plugin Framework resource's defaults, so there the bundle judges, as it does with no plugin. */
function withBundledFramework(
  { schema }: Probed,
  survey: Survey | undefined,
  target: InstalledPlugin,
): Schema {
  const bundle = bundleFor(target.name, target.version);
  if (!bundle || schema.complete) return schema;
  const resources = mapMembers(schema.resources, (resource, token) => {
    const gap = own(survey?.resources ?? {}, resource.terraformName ?? "")?.gap;
    return (gap?.includes("Plugin Framework") && bundle.resource(token)) || resource;
  });
  return { ...schema, resources };
}
