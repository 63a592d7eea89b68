// Whether a path lies in a backend's `.pulumi` folder. What lies there is Pulumi's, and needs its locks.

import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../files/calls";

export const DOT_PULUMI = ".pulumi";

/** As many as Linux follows. */
const MOST_LINKS = 40;

export interface PlaceInBackend {
  /** The `.pulumi` folder, which a link may have given another name. */
  folder: string;
  /** The path below it, with forward slashes. Empty for the folder itself. */
  key: string;
}

/** Remembers each folder that it has looked at, since a shell pattern can name thousands of files in one. */
export class BackendLocator {
  private readonly known = new Map<string, PlaceInBackend | undefined>();

  /** The path need not exist. */
  locate(path: string): PlaceInBackend | undefined {
    return this.placeOf(absolute(path), MOST_LINKS);
  }

  private placeOf(path: string, links: number): PlaceInBackend | undefined {
    if (!this.known.has(path)) this.known.set(path, this.look(path, links));
    return this.known.get(path);
  }

  private look(path: string, links: number): PlaceInBackend | undefined {
    // A path that cannot be looked at fails later, with its own error.
    const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
    if (!stats?.isFile() && isDotPulumi(path)) return { folder: path, key: "" };
    const parent = dirname(path);
    const above = parent === path ? undefined : this.placeOf(parent, links);
    const byName = above && { folder: above.folder, key: above.key + (above.key && "/") + basename(path) };
    // Pulumi reaches a state by its name under stacks/, wherever a link there leads.
    if (byName?.key.startsWith("stacks/") || !stats?.isSymbolicLink() || links === 0) return byName;
    const target = absolute(readlinkSync(path), realpathSync.native(parent));
    return this.placeOf(target, links - 1) ?? byName;
  }
}

/** The folder of the backend that a path lies in, however it is linked. */
export function backendHolding(path: string): string | undefined {
  const place = new BackendLocator().locate(path);
  return place && backendFolder(place.folder);
}

/** What a backend's URL names: the folder above `.pulumi`, or the folder itself where it has another name. */
export function backendFolder(dotPulumi: string): string {
  return basename(dotPulumi) === DOT_PULUMI ? dirname(dotPulumi) : dotPulumi;
}

/** The reverse of `backendFolder`. Undefined if there is no backend. */
export function dotPulumiOf(folder: string): string | undefined {
  if (existsSync(join(folder, DOT_PULUMI))) return join(folder, DOT_PULUMI);
  return basename(folder) !== DOT_PULUMI && hasPulumisLayout(folder) ? folder : undefined;
}

function isDotPulumi(path: string): boolean {
  return basename(path) === DOT_PULUMI || hasPulumisLayout(path);
}

/** This finds the folder that a `.pulumi` link leads to, when the user names it directly. */
function hasPulumisLayout(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const meta = (): string => attempt(() => readFileSync(join(folder, "meta.yaml"), "utf8")) ?? "";
  return has("stacks") && (/^version: \d\s*$/.test(meta()) || (has("locks") && has("history")));
}

/** As the system reads a path: `..` after a link is the parent of where the link leads. */
function absolute(path: string, from = "."): string {
  const [, upTo, rest = ""] = /^((?:.*\/)?\.\.)(?:\/|$)(.*)$/s.exec(path) ?? [];
  const above = upTo && attempt(() => realpathSync.native(upTo.startsWith("/") ? upTo : `${from}/${upTo}`));
  return above ? join(above, rest) : resolve(from, path);
}
