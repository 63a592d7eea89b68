import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { dotPulumiOf } from "../../backends/inside";
import type { Address } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { BACKEND_URL, backendUrl, isDirect } from "../../backends/urls";
import { messageOf, usage } from "../../base/errors";
import { copiesBesideFiles } from "./copies";

/** The places in which to look for old copies. */
export class PruneScope {
  /** The URLs of the backends that destale reaches by itself. */
  readonly backends = new Set<string>();
  /** The URLs of those behind the Pulumi CLI, whose backups are on this machine. */
  readonly logins = new Set<string>();
  readonly folders = new Set<string>();
  readonly files = new Set<string>();

  static async of(targets: readonly string[]): Promise<PruneScope> {
    const scope = new PruneScope();
    for (const target of targets) {
      if (!BACKEND_URL.test(target)) await scope.addPath(target);
      else if (isDirect(target)) scope.backends.add(await backendUrl(target));
      // Given a name, this lists nothing, and only tells which login the target means.
      else for (const { address } of await findStacks([target], ["any"])) scope.add(address);
    }
    return scope;
  }

  add(address: Address): void {
    if (address.kind === "file") this.files.add(address.path);
    else if (address.kind !== "stdin")
      (address.kind === "pulumi" ? this.logins : this.backends).add(address.url);
  }

  has(address: Address): boolean {
    if (address.kind === "file")
      return this.files.has(address.path) || this.folders.has(dirname(address.path));
    return (
      address.kind === "stdin" || (address.kind === "pulumi" ? this.logins : this.backends).has(address.url)
    );
  }

  private async addPath(target: string): Promise<void> {
    try {
      if (statSync(target, { throwIfNoEntry: false })?.isDirectory())
        return await this.addFolder(realpathSync.native(target));
      if (existsSync(target)) return void this.files.add(realpathSync.native(target));
      // A file that is gone may still have backups.
      const path = join(realpathSync.native(dirname(target)), basename(target));
      if (!copiesBesideFiles(dirname(path)).some(({ file }) => file === path)) statSync(target);
      this.files.add(path);
    } catch (error) {
      throw usage(`${target}: ${messageOf(error)}`);
    }
  }

  /** Like a scan, it passes over hidden folders, node_modules and links to folders. */
  private async addFolder(folder: string): Promise<void> {
    this.folders.add(folder);
    if (dotPulumiOf(folder) || basename(folder) === ".pulumi") this.backends.add(await backendUrl(folder));
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory() && !entry.name.startsWith(".") && entry.name !== "node_modules")
        await this.addFolder(join(folder, entry.name));
    }
  }
}
