import { dirname, join } from "node:path";
import { PRIVATE } from "../../files/access";
import { sha256 } from "../../files/crypto";
import { keepFile, makeFolder, removeFile, type Slices, unfinishedPath } from "../../files/write";
import { structMember } from "../../pulumi/member-names";
import { BACKUP_FORMAT, type Store, type Writer } from "../store";
import { askPulumi, type CliCall } from "./cli";
import { askCloud } from "./cloud";
import { deploymentIn, exportOf, likenessOf } from "./documents";

/** A stack behind the Pulumi CLI. What is hashed and backed up is its encrypted export. */
export abstract class ExportedStore implements Store {
  readonly access = PRIVATE;
  protected exported: Buffer = Buffer.alloc(0);
  protected isRevealed = false;

  constructor(
    protected readonly url: string,
    protected readonly name: string,
  ) {}

  abstract replace(slices: Slices, writer: Writer): Promise<void>;

  async read(): Promise<Uint8Array> {
    return (this.exported = await this.export());
  }

  async reveal(): Promise<Uint8Array> {
    const revealed = await askPulumi(this.callOpening([this.exported], "export", "--show-secrets"));
    this.isRevealed = true;
    return revealed;
  }

  backupPlace(writer: Writer): string {
    return join(writer.folder, `backups-${BACKUP_FORMAT}`, writer.id, `${this.fileName}.json`);
  }

  async backUp(place: string): Promise<void> {
    await makeFolder(dirname(place), { mode: 0o700 });
    await keepFile(place, [this.exported], PRIVATE);
  }

  tidy(_writer: string, backup: string): void {
    removeFile(unfinishedPath(backup));
  }

  likeness(slices: Slices): string {
    return likenessOf(deploymentIn(slices));
  }

  /** Through Pulumi Cloud's API where the login allows, and otherwise through the CLI. */
  protected async export(version?: number): Promise<Buffer> {
    const [path, flags] = version ? [`export/${version}`, [`--version=${version}`]] : ["export", []];
    const answer = await askCloud(this.url, this.name, path);
    return answer ? exportOf(answer) : askPulumi(this.call("export", ...flags));
  }

  protected call(action: string, ...flags: string[]): CliCall {
    return { url: this.url, args: ["stack", action, `--stack=${this.name}`, ...flags] };
  }

  /** A command that opens the secrets of `state`. */
  protected callOpening(state: Slices, action: string, ...flags: string[]): CliCall {
    const secretsProvider = structMember(deploymentIn(state), "secrets_providers");
    return { ...this.call(action, ...flags), secretsProvider };
  }

  /** It has a hash of the URL, since two backends may have stacks of one name. */
  protected get fileName(): string {
    const { url, name } = this;
    return `${encodeURIComponent(name).replaceAll("%2F", "+")}.${sha256([Buffer.from(url)]).slice(0, 8)}`;
  }
}
