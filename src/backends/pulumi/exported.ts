import { promises } from "node:fs";
import { dirname, join } from "node:path";
import { PRIVATE } from "../../files/access";
import { sha256 } from "../../files/crypto";
import { keepFile, makeFolder, removeFile, type Slices, unfinishedPath } from "../../files/write";
import { structMember } from "../../pulumi/member-names";
import { BACKUP_FORMAT, type Store, type Writer } from "../store";
import { askPulumi, type Call } from "./cli";
import { deploymentIn, likenessOf } from "./documents";
import type { StackReader } from "./reader";

/** A stack behind the Pulumi CLI. What is hashed and backed up is its encrypted export. */
export abstract class ExportedStore implements Store {
  readonly access = PRIVATE;
  protected exported: Buffer = Buffer.alloc(0);

  constructor(protected readonly reader: StackReader) {}

  abstract replace(slices: Slices, writer: Writer): Promise<void>;

  async read(): Promise<Uint8Array> {
    return (this.exported = await this.reader.export());
  }

  async reveal(): Promise<Uint8Array> {
    return askPulumi(this.call([this.exported], "export", "--show-secrets"));
  }

  backupPlace(writer: Writer): string {
    return join(writer.folder, `backups-${BACKUP_FORMAT}`, writer.id, `${this.fileName}.json`);
  }

  backupAt(place: string): string {
    return place;
  }

  async backUp(place: string): Promise<void> {
    await makeFolder(dirname(place), { mode: 0o700 });
    await keepFile(place, [this.exported], PRIVATE);
  }

  readBackup(place: string): Promise<Uint8Array> {
    return promises.readFile(place);
  }

  tidy(_writer: string, backup: string): void {
    removeFile(unfinishedPath(backup));
  }

  likeness(slices: Slices): string {
    return likenessOf(deploymentIn(slices));
  }

  /** A command that opens the secrets of `state`. */
  protected call(state: Slices, action: string, ...flags: string[]): Call {
    const secretsProvider = structMember(deploymentIn(state), "secrets_providers");
    return { url: this.reader.url, args: this.reader.args(action, ...flags), secretsProvider };
  }

  /** It has a hash of the URL, since two backends may have stacks of one name. */
  protected get fileName(): string {
    const { url, name } = this.reader;
    return `${encodeURIComponent(name).replaceAll("%2F", "+")}.${sha256([Buffer.from(url)]).slice(0, 8)}`;
  }
}
