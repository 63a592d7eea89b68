// Whose code made a resource: the user's own, or a component package's, which the user can only upgrade.

import { unescape } from "node:querystring";
import { remembered } from "../base/remembered";
import { packageOf } from "../pulumi/urn";
import { majorOf } from "../schema/version";
import type { Catalog } from "../schema/catalog";
import { type Cohort, indexesOf, type Resources } from "./cohorts";
import { firstReleaseTaking, isKnownComponent, majorsTakenBy } from "./components";
import { causeOf, type Issue, Memo, noteOf } from "./issue";
import type { Owned, ProviderUse } from "./types";

const POSITION = /^project:\/\/\/(.+)#(\d+)(?:,(\d+))?$/s;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\/((?:@[^/]+\/)?[^/]+)/;
const OUTSIDE = /^\/|(^|\/)\.\.(\/|$)/;

/** The packages of the components around a resource, outermost first. A URN has all its parents' types. */
export function enclosingPackages(urn: string): string[] {
  return (urn.split("::", 3)[2]?.split("$").slice(0, -1) ?? []).map(packageOf);
}

type Language = "nodejs" | "python" | undefined;

const known = new WeakMap<Catalog, Memo<Packages>>();

/** `cohorts` are a state's components and providers. A fleet has few different sets of those. */
export function packagesOf(cohorts: readonly Cohort[], catalog: Catalog): Packages {
  let key = "";
  for (const { isProvider, release } of cohorts) key += isProvider ? `${release.key}\n` : `${release.name}\t`;
  const memo = remembered(known, catalog, () => new Memo<Packages>());
  return remembered(memo, key, () => new Packages(new Set(cohorts), catalog));
}

/** The component packages of one state. */
export class Packages {
  /** The packages that have a component in the state. */
  private readonly withComponents = new Set<string>();
  /** By package, the versions that the state's providers record. */
  private readonly plugins = new Map<string, (string | null)[]>();
  /** Those of `withComponents` that are no part of the program. */
  private readonly names: string[];
  private readonly hasKnownComponent: boolean;
  private readonly majors = new Memo<number>();
  private readonly bumps = new Memo<Issue[]>();

  constructor(
    cohorts: Iterable<Cohort>,
    private readonly catalog: Catalog,
  ) {
    for (const { isProvider, release } of cohorts) {
      const { name, version } = release;
      if (isProvider) this.plugins.set(name, [...(this.plugins.get(name) ?? []), version]);
      else this.withComponents.add(name);
    }
    this.names = [...this.withComponents].filter((name) => this.isPackage(name)).sort();
    this.hasKnownComponent = this.names.some(isKnownComponent);
  }

  /** `position` is the resource's `sourcePosition`. */
  whoMade(urn: string, position: string, provider: string): Owned {
    const [, path, line, column] = POSITION.exec(position) ?? [];
    const file = path && unescape(path);
    const installed = file ? INSTALLED.exec(file)?.[1] : undefined;
    // The user may make a resource, and only give it a package's component as its parent.
    if (file && !installed && !OUTSIDE.test(file))
      return { source: { file, line: Number(line), ...(column && { column: Number(column) }) } };
    // Some SDKs record their own file, which tells nothing of who called them.
    const isOfLibrary = installed !== undefined && !/^@?pulumi[/_]/.test(installed);
    const owner = this.ancestorsOf(urn).find(
      (name) => name !== provider && (isOfLibrary || this.isPackage(name)),
    );
    return owner ? { owner: isOfLibrary && !this.isPackage(owner) ? installed : owner } : {};
  }

  /** What the packages mean for the upgrade. `uses` are sorted by name. */
  issues(uses: readonly ProviderUse[], resources: Resources): Issue[] {
    let issues: Issue[] = [];
    if (this.names.length === 0) return issues;
    const language = this.languageOf(resources);
    let last = "";
    for (const { name: provider, version } of uses) {
      const major = remembered(this.majors, provider, () => this.targetMajor(provider));
      if (provider === last || !(majorOf(version ?? "0") < major)) continue;
      last = provider;
      for (const name of this.names) {
        issues = issues.concat(
          isKnownComponent(name)
            ? remembered(this.bumps, `${name} ${provider} ${language}`, () =>
                this.bump(name, provider, major, language),
              )
            : this.toCheck(name, provider, major, resources),
        );
      }
    }
    return issues;
  }

  private targetMajor(provider: string): number {
    return majorOf(this.catalog.schemaFor(`pulumi:providers:${provider}`)?.version ?? "");
  }

  /** For a package whose releases are not known, if it made any of the provider's resources. */
  private toCheck(name: string, provider: string, major: number, resources: Resources): Issue[] {
    const isItsWork = (at: number): boolean =>
      resources.cohortOf(at).release.name === provider &&
      this.ancestorsOf(resources.urnOf(at)).includes(name);
    if (name === provider || !indexesOf(resources).some(isItsWork)) return [];
    const advice = `Check that your release of the component package \`${name}\` takes ${provider} ${major}, and upgrade it if not.`;
    return [noteOf("component-to-check", name, advice)];
  }

  private bump(name: string, provider: string, major: number, language: Language): Issue[] {
    const release = firstReleaseTaking(name, provider, major);
    const holdsBack = (version: string | null): boolean => {
      const majors = version === null ? undefined : majorsTakenBy(name, version, provider);
      if (majors) return majors.length > 0 && Math.max(...majors) < major;
      return release !== undefined && majorOf(version ?? "0") < majorOf(release);
    };
    if (!(this.plugins.get(name) ?? [null]).some(holdsBack)) return [];
    const holds = `The component package ${name} holds ${provider} below version ${major}`;
    if (!release) {
      const detail = `${holds}, and no release of it is known to take that. Look for a newer one.`;
      return [noteOf("component-holds-provider", name, detail)];
    }
    // pip does not record what it installs, and would refuse this release beside the old provider.
    const how =
      language === "python" ? `: require \`pulumi-${name}>=${release},<${majorOf(release) + 1}\`` : "";
    const detail = `${holds}. Read its upgrade guide, and move it to ${release} or later${how}.`;
    const command = language === "nodejs" ? `npm install @pulumi/${name}@^${release}` : undefined;
    return [{ cause: causeOf("component-holds-provider", name, "", { detail, command }), urn: "", count: 1 }];
  }

  /** The program's own, where a bump depends on it. A package's resources are no guide, since it may be written in another. */
  private languageOf(resources: Resources): Language {
    if (!this.hasKnownComponent) return undefined;
    for (let index = 0; index < resources.count; index++) {
      const position = resources.positionOf(index);
      const path = position && POSITION.exec(position)?.[1];
      if (!path || this.isInPackage(resources.urnOf(index))) continue;
      return /\.[cm]?[jt]sx?$/.test(path) ? "nodejs" : path.endsWith(".py") ? "python" : undefined;
    }
    return undefined;
  }

  /** Whether it is a package's component, or lies inside one. It runs for most resources, and so does not take the types apart. */
  private isInPackage(urn: string): boolean {
    const types = `$${urn.split("::", 3)[2]}`;
    return this.names.some((name) => types.includes(`$${name}:`));
  }

  /** One that has a plugin is no part of the program. */
  private isPackage(name: string): boolean {
    return isKnownComponent(name) || this.plugins.has(name);
  }

  private ancestorsOf(urn: string): string[] {
    return enclosingPackages(urn).filter((name) => this.withComponents.has(name));
  }
}
