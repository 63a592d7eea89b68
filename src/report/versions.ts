// Which versions of each provider are in use, and how they stand to the versions that were judged for.

import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import type { Report, StackReport } from "../formats/report";
import { byVersion, isOlder, majorOf } from "../schema/version";
import { Sample } from "./groups";

type Schemas = Report["schemas"];

export interface VersionUse {
  /** Null where the states do not record it. */
  version: string | null;
  stacks: Sample;
  resources: number;
  /** It is not known to be on the target's major version. */
  outdated: boolean;
}

export interface ProviderVersions {
  name: string;
  /** The version that its schema describes. */
  target?: string;
  /** Oldest first. */
  versions: VersionUse[];
  /** The same by major version, with a range such as `6.2.0 to 6.83.0` for `version`. */
  majors: VersionUse[];
  /** The stacks that are below the target's major version. */
  left: Sample;
}

function targetOf(name: string, schemas: Schemas): string | undefined {
  return schemas.find(({ provider }) => provider === name)?.version;
}

function isOutdated(version: string | null, target: string | undefined): boolean {
  return target !== undefined && !(majorOf(version ?? "") >= majorOf(target));
}

export function outdatedIn({ providers }: StackReport, schemas: Schemas): string[] {
  const outdated: string[] = [];
  for (const { name, version } of providers)
    if (!outdated.includes(name) && isOutdated(version, targetOf(name, schemas))) outdated.push(name);
  return outdated;
}

function oldestFirst(uses: Iterable<VersionUse>): VersionUse[] {
  return [...uses].sort((a, b) => byVersion(a.version ?? "", b.version ?? ""));
}

interface ProviderTally {
  versions: Map<string | null, Counters>;
  majors: Map<number | null, VersionUse>;
  left: Sample;
}

/** All that a stack on one version counts for. */
interface Counters {
  exact: VersionUse;
  major: VersionUse;
  left: Sample | undefined;
}

export class VersionTally {
  private readonly byName = new Map<string, ProviderTally>();

  constructor(private readonly schemas: Schemas) {}

  add({ providers, source }: StackReport): void {
    for (const { name, version, resources } of providers) {
      const { exact, major, left } =
        this.byName.get(name)?.versions.get(version) ?? this.start(name, version);
      exact.stacks.add(source);
      exact.resources += resources;
      major.stacks.add(source);
      major.resources += resources;
      left?.add(source);
    }
  }

  private start(name: string, version: string | null): Counters {
    const tally = remembered(this.byName, name, () => ({
      versions: new Map(),
      majors: new Map(),
      left: new Sample(),
    }));
    const outdated = isOutdated(version, targetOf(name, this.schemas));
    const unused = (): VersionUse => ({ version, stacks: new Sample(), resources: 0, outdated });
    const major = remembered(tally.majors, version === null ? null : majorOf(version), unused);
    const counters = { exact: unused(), major, left: outdated ? tally.left : undefined };
    tally.versions.set(version, counters);
    return counters;
  }

  /** Those with a target first. */
  providers(): ProviderVersions[] {
    return [...this.byName]
      .map(([name, tally]): ProviderVersions => {
        const versions = oldestFirst([...tally.versions.values()].map(({ exact }) => exact));
        const majors = oldestFirst(tally.majors.values()).map((use) => ({
          ...use,
          version: use.version && rangeOf(majorOf(use.version), versions),
        }));
        return { name, target: targetOf(name, this.schemas), versions, majors, left: tally.left };
      })
      .sort((a, b) => Number(!a.target) - Number(!b.target) || byText(a.name, b.name));
  }
}

function rangeOf(major: number, uses: readonly VersionUse[]): string {
  const versions = uses.flatMap(({ version }) =>
    version && Object.is(majorOf(version), major) ? version.replace(/\+.*/, "") : [],
  );
  return versions.length > 1 ? `${versions[0]} to ${versions.at(-1)}` : versions.join();
}

/** A sentence for each bundled schema that is older than a version in use. */
export function bundlesBehind(providers: readonly ProviderVersions[], schemas: Schemas): string[] {
  return providers.flatMap(({ name, target, versions }) => {
    const newest = versions.at(-1)?.version;
    const bundled = schemas.some(({ provider, source }) => provider === name && source === "bundled");
    if (!bundled || !target || !newest || !isOlder(target, newest)) return [];
    return `The bundled schema describes ${name} ${target}, and ${newest} is in use. \`--to ${name}@${newest}\` judges by that release's own plugin.`;
  });
}
