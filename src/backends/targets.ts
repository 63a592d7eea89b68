// From the targets on a command line to the states that they name.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { DestaleError, hasCode, messageOf, usage } from "../base/errors";
import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import { backendFolder, BackendLocator, DOT_PULUMI } from "./inside";
import { labelOf } from "./passwords";
import { keyOf, type Stack, textSize } from "./store";
import { BACKEND_URL, stacksAt, stacksInFolder } from "./urls";

const STATE_FILE = /\.json(\.gz|\.zst)?$/i;

export interface FindOptions {
  /** Only this organization's stacks, on a backend behind the Pulumi CLI. */
  organization?: string;
  /** Is told of what a search leaves out. */
  note?: (message: string) => void;
  /** A plan's stacks. Its hashes are of exports where it went through the Pulumi CLI, so that route is kept. */
  planned?: readonly Stack[];
}

/** In the order given, and each state once, however many names it has. */
export async function findStacks(
  targets: readonly string[],
  names?: readonly string[],
  options: FindOptions = {},
): Promise<Stack[]> {
  const search = new DiskSearch(options.note);
  const found = new Map<string, Stack>();
  for (const target of targets) {
    const unreadable = (error: unknown): never => {
      throw new DestaleError("unreadable", `${labelOf(target)}: ${messageOf(error)}`);
    };
    const stacks = BACKEND_URL.test(target)
      ? stacksAt(target, names, options).catch(unreadable)
      : search.at(target);
    for (const stack of await stacks) {
      if (options.organization !== undefined && stack.address.kind !== "pulumi") {
        throw usage(`--organization is for backends behind the Pulumi CLI, and ${stack.source} is in none`);
      }
      const key = keyOf(stack.address);
      const first = found.get(key);
      if (first) first.guessed &&= stack.guessed;
      else found.set(key, stack);
    }
  }
  return [...found.values()];
}

class DiskSearch {
  private readonly locator = new BackendLocator();
  /** A shell pattern can name every state of a backend, which is listed only once. */
  private readonly listings = new Map<string, Promise<Map<string | undefined, Stack>>>();

  constructor(private readonly note: FindOptions["note"]) {}

  /** `root` is the target that the search began at. */
  async at(path: string, root = path): Promise<Stack[]> {
    if (path === "-") return [{ source: "-", address: { kind: "stdin" }, relative: "stdin.json" }];
    const guessed = path !== root;
    const names = { source: path, relative: guessed ? relative(root, path) : basename(path) };
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) {
        if (existsSync(`${path}/${DOT_PULUMI}`)) return await this.backendIn(path, root);
        return (await this.liveStatesAt(path, true)) ?? (await this.below(path, root));
      }
      // A pipe has no real path, and one that a search met may never be written to.
      if (!stats.isFile())
        return guessed ? [] : [{ ...names, address: { kind: "file", path: resolve(path) } }];
      const [live] = (await this.liveStatesAt(path, false)) ?? [];
      if (live) return [{ ...live, ...names }];
      const real = realpathSync.native(path);
      return [{ ...names, address: { kind: "file", path: real }, size: textSize(real, stats.size), guessed }];
    } catch (error) {
      return [{ ...names, address: { kind: "file", path: resolve(path) }, error: causeOf(error, path) }];
    }
  }

  private async backendIn(folder: string, root: string): Promise<Stack[]> {
    const stacks = await stacksInFolder(folder);
    if (folder === root) return stacks;
    return stacks.map((stack) => ({ ...stack, relative: join(relative(root, folder), stack.relative) }));
  }

  private async below(folder: string, root: string): Promise<Stack[]> {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name));
    const found: Stack[][] = [];
    for (const entry of entries) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      const path = join(folder, entry.name);
      // Such a link can loop, or lead to states that the user never meant.
      if (entry.isSymbolicLink() && existsSync(`${path}/`)) {
        this.note?.(`${path}: passed over, since it is a link to a folder. Name it to include it`);
      } else if (entry.isDirectory() || STATE_FILE.test(entry.name)) found.push(await this.at(path, root));
    }
    return found.flat();
  }

  /** The live states at or below a path in a backend, and undefined for any other path. */
  private async liveStatesAt(path: string, isFolder: boolean): Promise<Stack[] | undefined> {
    const place = this.locator.locate(path);
    if (!place) return undefined;
    const stacks = await remembered(this.listings, place.folder, async () => {
      const listed = await stacksInFolder(backendFolder(place.folder));
      return new Map(listed.map((stack) => [stack.key, stack]));
    });
    if (!isFolder) return [stacks.get(place.key) ?? []].flat();
    return [...stacks.values()].filter(({ key }) => place.key === "" || key?.startsWith(`${place.key}/`));
  }
}

function causeOf(error: unknown, path: string): string {
  const mayBeStackName = hasCode(error, "ENOENT") && /^\w[\w-]*$/.test(path);
  const advice = `. If it is a stack, use \`pulumi: --stack ${path}\`, or a file from \`pulumi stack export\``;
  return messageOf(error) + (mayBeStackName ? advice : "");
}
