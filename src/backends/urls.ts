// Backends, by the URLs that `pulumi login` takes.

import { realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { DestaleError, messageOf, usage } from "../base/errors";
import { accountHome } from "../pulumi/home";
import { backendFolder, backendHolding, DOT_PULUMI, dotPulumiOf } from "./inside";
import { hasPassword, labelOf } from "./passwords";
import { currentLogin } from "./pulumi/surroundings";
import { listBackend } from "./self-managed/layout";
import { openStorage } from "./self-managed/store";
import { isObjectStore, type Stack } from "./store";
import type { FindOptions } from "./targets";

export const BACKEND_URL = /^(pulumi:|[a-z][a-z\d+.-]+:\/\/)/i;
const THROUGH_CLI = "pulumi:";
const FILE = "file://";

/** `names` spares the Pulumi CLI its listing, which one damaged stack can fail. */
export async function stacksAt(
  target: string,
  names: readonly string[] | undefined,
  { organization, planned = [] }: FindOptions,
): Promise<Stack[]> {
  const direct = directUrl(target);
  const wentThroughCli = ({ address }: Stack): boolean =>
    address.kind === "pulumi" && address.url === target && isObjectStore(target);
  if (direct && !planned.some(wentThroughCli)) return selfManaged(direct, labelOf(target));

  const { listStackNames } = await import("./pulumi/cli");
  const url = cliUrl(target.startsWith(THROUGH_CLI) ? target.slice(THROUGH_CLI.length) : target);
  // A name without an organization would otherwise mean the user's default one.
  const complete = (name: string): string =>
    organization && name.split("/").length === 2 ? `${organization}/${name}` : name;
  return (names?.map(complete) ?? (await listStackNames(url, organization))).map((name) => ({
    source: target === THROUGH_CLI ? target + name : `${labelOf(target)}#${name}`,
    address: { kind: "pulumi", url, name },
    relative: `${name}.json`,
  }));
}

export async function stacksInFolder(folder: string): Promise<Stack[]> {
  return selfManaged(folderUrl(folder), folder);
}

/** The `url` in the addresses of a backend's stacks, for a folder or a URL that the user gave. */
export async function backendUrl(target: string): Promise<string> {
  try {
    const url = BACKEND_URL.test(target)
      ? directUrl(target)
      : folderUrl(dotPulumiOf(target) ? target : (backendHolding(target) ?? target));
    if (!url) throw new Error("only a backend on disk or in an object store keeps the records of its runs");
    await openStorage(url);
    return url;
  } catch (error) {
    throw usage(`${labelOf(target)}: ${messageOf(error)}`);
  }
}

/** Whether destale reaches the backend at a URL by itself. */
export function isDirect(url: string): boolean {
  return url.startsWith(FILE) || isObjectStore(url);
}

/** The URL that addresses have for such a backend, and undefined for any other. */
export function directUrl(target: string): string | undefined {
  if (hasPassword(target)) {
    throw usage("a URL with a password: put it in PULUMI_BACKEND_URL, and use the target `pulumi:`");
  }
  if (target.startsWith(FILE)) return folderUrl(folderOf(target));
  return isObjectStore(target) ? target.replace(/^([^?]*?)\/+(\?|$)/, "$1$2") : undefined;
}

function folderUrl(folder: string): string {
  if (!dotPulumiOf(folder)) {
    throw new DestaleError("unreadable", "not a Pulumi backend: there is no .pulumi folder there");
  }
  return pathToFileURL(realpathSync.native(folder)).href;
}

async function selfManaged(url: string, label: string): Promise<Stack[]> {
  return listBackend(await openStorage(url), url, label.replace(/([^/])\/+$/, "$1"));
}

/** Pulumi makes the path absolute, and then reads the result as a URL once more. */
function folderOf(url: string): string {
  const [, path = "", query] = /^([^?#]*)(?:\?([^#]*))?/s.exec(absoluteFileUrl(url).slice(FILE.length)) ?? [];
  if (/%(?![\da-f]{2})/i.test(path))
    throw usage("a % in a URL starts an escape: write %25 for the sign itself");
  // The prefix is put before each key as it is, so one without a last slash lengthens the name `.pulumi`.
  const prefix = new URLSearchParams(query).get("prefix") ?? "";
  return backendFolder(join(decodeURIComponent(path), prefix + DOT_PULUMI));
}

/** `file://~/state` and `file://./state`, in a form that means the same from any folder. */
function absoluteFileUrl(url: string): string {
  const [, path = "", query = ""] = /^([^?]*)(.*)$/s.exec(url.slice(FILE.length)) ?? [];
  const local = process.platform === "win32" ? path.replace(/^\/(?=\w:)/, "") : path;
  const absolute = path.startsWith("~") ? join(accountHome(), path.slice(2)) : resolve(local);
  return FILE + absolute.replaceAll(sep, "/") + query;
}

/** The backend that a later rollback must reach, whatever the folder and the environment are by then. */
function cliUrl(given: string): string {
  const named = given || process.env.PULUMI_BACKEND_URL;
  const url = named || currentLogin();
  if (!url.startsWith(FILE)) return !named || hasPassword(url) ? "" : url;
  // Pulumi would make a new, empty backend where it finds none.
  folderUrl(folderOf(url));
  return named || !/^file:\/\/[/~]/.test(url) ? absoluteFileUrl(url) : "";
}
