// No output of a command may take the place of one of its inputs, or of anything that leads back to a state.

import { existsSync, fstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { backendFolder, BackendLocator } from "../backends/inside";
import { usage } from "../base/errors";
import { homeFolder } from "../base/home";
import { unwrap } from "../files/saved-form";

const BACKUP = /\.destale-v\d+-[\w-]+\.bak$/;

type Paths = readonly (string | undefined)[];

/** The files that a command reads, and those that it has claimed for writing. */
export class Outputs {
  private inputs: Set<string> | undefined;
  private readonly backends = new BackendLocator();
  private readonly claimed = new Map<string, string>();
  private readonly runs = realPath(homeFolder("runs")) + sep;

  /** `-` is standard input, which may be a file too. */
  constructor(private readonly read: Paths) {}

  /** Refuses a path that must not be written. Returns what else is to go there, if anything. */
  claim(flag: string, path: string, claimant: string): string | undefined {
    // A device or a pipe has nothing to lose, and several outputs may share it.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return undefined;
    const real = realPath(path);
    const backend = this.backends.locate(path);
    if (backend)
      throw usage(
        `${flag} would write ${path} inside the backend at ${backendFolder(backend.folder)}: choose a place outside it`,
      );
    if (real.startsWith(this.runs) || BACKUP.test(real))
      throw usage(`${flag} would write ${path} among what a rollback needs: choose another place`);
    const place = identity(path);
    this.inputs ??= new Set(
      [...this.read, process.env.PULUMI_CONFIG_PASSPHRASE_FILE].flatMap((each) =>
        each ? identity(each) : [],
      ),
    );
    if (this.inputs.has(place)) {
      const advice =
        flag === "--out" && isState(path) ? "to migrate in place, use --yes" : "choose another name";
      throw usage(`${flag} would overwrite the input ${path}: ${advice}`);
    }
    const other = this.claimed.get(place);
    this.claimed.set(place, claimant);
    return other;
  }

  /** For a plan, a page or a schema, which never takes the place of a state, read or not. */
  claimFile(flag: string, path: string | undefined): this {
    if (path === undefined) return this;
    const existing = statSync(path, { throwIfNoEntry: false });
    if (path === "" || path === "-" || existing?.isDirectory())
      throw usage(`"${path}" is not the name of a file`);
    if ((existing?.isFile() && isState(path)) || this.claim(flag, path, flag) !== undefined)
      throw usage(`${path} is taken by a state or by another output: choose another name`);
    return this;
  }
}

/** Even one that is damaged further on. */
function isState(path: string): boolean {
  try {
    const start = Buffer.from(unwrap(readFileSync(path)).text.subarray(0, 2000)).toString();
    return /"(deployment|checkpoint|latest)"\s*:/i.test(start);
  } catch {
    return false;
  }
}

/** The same for all the names of one file, whether or not it exists yet. */
function identity(path: string): string {
  try {
    const { dev, ino } = path === "-" ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return realPath(path);
  }
}

function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? resolve(path) : join(realPath(dirname(path)), basename(path));
}
