// From the targets on a command line to the states that they name.

import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { DestaleError, hasCode, messageOf } from "../base/errors";
import { keyOf, type Stack, textSize } from "./store";

const STATE_FILE = /\.json(\.gz|\.zst)?$/i;
const BACKEND_URL = /^(pulumi:|[a-z][a-z\d+.-]+:\/\/)/;
const HIDDEN = ".pulumi";

/** In the order given, and each state once, however many names it has. */
export async function findStacks(targets: readonly string[], names?: readonly string[]): Promise<Stack[]> {
  const found = new Map<string, Stack>();
  for (const target of targets) {
    for (const stack of await stacksOf(target, names)) {
      const first = found.get(keyOf(stack.address));
      if (first) first.guessed &&= stack.guessed;
      else found.set(keyOf(stack.address), stack);
    }
  }
  return [...found.values()];
}

async function stacksOf(target: string, names: readonly string[] | undefined): Promise<Stack[]> {
  if (target === "-") return [{ source: "-", address: { kind: "stdin" }, relative: "stdin.json" }];
  if (!BACKEND_URL.test(target)) return new Search(target).at(target);
  const { labelOf, stacksAt } = await import("./urls");
  try {
    return await stacksAt(target, names);
  } catch (error) {
    throw new DestaleError("unreadable", `${labelOf(target)}: ${messageOf(error)}`);
  }
}

class Search {
  constructor(private readonly root: string) {}

  async at(path: string): Promise<Stack[]> {
    const guessed = path !== this.root;
    const names = { source: path, relative: guessed ? relative(this.root, path) : basename(path) };
    try {
      const stats = statSync(path);
      if (!stats.isFile() && !stats.isDirectory()) {
        // A pipe has no real path, and one that a search met may never be written to.
        return guessed ? [] : [{ ...names, address: { kind: "file", path: resolve(path) } }];
      }
      const real = realpathSync.native(path);
      if (stats.isDirectory()) {
        if (existsSync(join(path, HIDDEN))) return await this.backendIn(path);
        return (await insideBackend(real)) ?? (await this.below(path));
      }
      const [live] = (await insideBackend(real)) ?? [];
      const file: Stack = {
        ...names,
        address: { kind: "file", path: real },
        size: textSize(real, stats.size),
        guessed,
      };
      return [{ ...(live ?? file), ...names }];
    } catch (error) {
      return [{ ...names, address: { kind: "file", path: resolve(path) }, error: causeOf(error, path) }];
    }
  }

  private async backendIn(folder: string): Promise<Stack[]> {
    const stacks = await (await import("./urls")).stacksInFolder(folder, folder);
    return stacks.map((stack) => ({ ...stack, relative: join(relative(this.root, folder), stack.relative) }));
  }

  private async below(folder: string): Promise<Stack[]> {
    const entries = readdirSync(folder, { withFileTypes: true });
    const names = entries.filter((entry) => isSearched(folder, entry)).map(({ name }) => name);
    const found: Stack[][] = [];
    for (const name of names.sort()) found.push(await this.at(join(folder, name)));
    return found.flat();
  }
}

function causeOf(error: unknown, path: string): string {
  const mayBeStackName = hasCode(error, "ENOENT") && /^\w[\w-]*$/.test(path);
  const advice = `. If it is a stack, use \`pulumi: --stack ${path}\`, or a file from \`pulumi stack export\``;
  return messageOf(error) + (mayBeStackName ? advice : "");
}

/** Links to files are followed. Links to folders are not, since they can loop. */
function isSearched(folder: string, entry: Dirent): boolean {
  if (entry.name.startsWith(".")) return false;
  if (entry.isDirectory()) return entry.name !== "node_modules";
  if (!STATE_FILE.test(entry.name)) return false;
  return entry.isFile() || !statSync(join(folder, entry.name), { throwIfNoEntry: false })?.isDirectory();
}

const listings = new Map<string, Promise<Stack[]>>();

/** The live states at or below a path inside `.pulumi/`. However they are named, they need their locks. */
async function insideBackend(real: string): Promise<Stack[] | undefined> {
  const at = (real + sep).lastIndexOf(sep + HIDDEN + sep);
  if (at < 0) return undefined;
  const folder = real.slice(0, at) || sep;
  const { stacksInFolder } = await import("./urls");
  // A shell pattern can name every state of a backend.
  const listing = listings.get(folder) ?? stacksInFolder(folder, folder);
  listings.set(folder, listing);
  const wanted = `${relative(folder, real).replaceAll(sep, "/")}/`;
  return (await listing).filter(({ key }) => `${key}/`.startsWith(wanted));
}
