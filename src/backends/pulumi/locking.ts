import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parsedOr } from "../../base/json";
import { ownRoom } from "../../files/read";
import { unwrap, wrap } from "../../files/saved-form";
import type { Slices } from "../../files/write";
import { structMember } from "../../pulumi/member-names";
import { DiskStorage } from "../self-managed/disk-storage";
import type { BlobStorage } from "../self-managed/storage";
import { BackendStore } from "../self-managed/store";
import { type Lock, moved, type Writer } from "../store";
import { runPulumi } from "./cli";
import { checkpointOf, deploymentIn, likenessOf } from "./documents";
import { ExportedStore } from "./exported";

/** What follows a backup's name in that of the backend which `sealedByCli` makes beside it. */
const SCRATCH_ENDING = ".scratch";

/**
 * For a login that destale can also reach by itself. `pulumi stack import` refuses to run under anyone
 * else's lock, and does not check what it replaces. So this takes the lock and writes the checkpoint itself.
 */
export class LockingStore extends ExportedStore {
  /** In a self-managed backend, every stack's organization has this name. */
  private readonly nameInBackend = this.name.replace(/^organization\//, "");
  private readonly direct: BackendStore;
  readonly lock: Lock;

  constructor(url: string, name: string, storage: BlobStorage) {
    super(url, name);
    this.direct = new BackendStore(storage, this.nameInBackend);
    this.lock = this.direct.lock;
  }

  async replace(slices: Slices, writer: Writer): Promise<void> {
    const { form, text } = unwrap(await this.direct.read(ownRoom));
    if (!(await this.isAsExported(text))) throw moved();
    const checkpoint = this.isRevealed
      ? [await this.sealedByCli(slices, this.backupPlace(writer) + SCRATCH_ENDING)]
      : checkpointOf(slices, this.name);
    await this.direct.replace([...wrap(form, checkpoint)], writer);
  }

  override tidy(writer: string, backup: string): void {
    super.tidy(writer, backup);
    rmSync(backup + SCRATCH_ENDING, { recursive: true, force: true });
  }

  private async isAsExported(checkpoint: Uint8Array): Promise<boolean> {
    const stored = parsedOr(new TextDecoder().decode(checkpoint));
    // The oldest checkpoints have no wrapper.
    const latest = structMember(structMember(stored, "checkpoint") ?? stored, "latest");
    const exported = deploymentIn([this.exported]);
    if (isDeepStrictEqual(latest, exported)) return true;
    // An export adds and drops empty members in a checkpoint that another version of the CLI wrote.
    return likenessOf(latest) === likenessOf(exported) && (await this.export()).equals(this.exported);
  }

  /** Only an import can seal what the CLI revealed. It goes into an empty backend, and gives the checkpoint. */
  private async sealedByCli(slices: Slices, folder: string): Promise<Uint8Array> {
    const root = join(folder, ".pulumi");
    const empty = join(root, "stacks", `${this.nameInBackend}.json`);
    try {
      mkdirSync(dirname(empty), { recursive: true, mode: 0o700 });
      writeFileSync(join(root, "meta.yaml"), `version: ${this.nameInBackend.includes("/") ? 1 : 0}\n`);
      writeFileSync(empty, JSON.stringify({ version: 3, checkpoint: { stack: this.name } }));
      const url = `file://${folder.replace(/[%?#]/g, encodeURIComponent)}`;
      await runPulumi({ ...this.callOpening(slices, "import"), url }, () => Promise.resolve(slices));
      const scratch = new BackendStore(new DiskStorage(root), this.nameInBackend);
      return unwrap(await scratch.read(ownRoom)).text;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
