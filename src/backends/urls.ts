// Backends, by the URLs that `pulumi login` takes.

import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { DestaleError, usage } from "../base/errors";
import { accountHome } from "../pulumi/home";
import type { Stack } from "./store";

const THROUGH_CLI = "pulumi:";
const PASSWORD = /^([^/]*\/\/[^/:@]*):[^/]*@|([?&](?:password|sig)=)[^&]*/i;

/** A URL as reports show it: without options, which may be long, or a password. */
export function labelOf(target: string): string {
  return target.replace(PASSWORD, (found, user?: string) => (user ? `${user}@` : found)).replace(/\?.*/s, "");
}

/** `names` spares the Pulumi CLI its listing, which one damaged stack can fail. */
export async function stacksAt(target: string, names: readonly string[] | undefined): Promise<Stack[]> {
  // The URL goes into plans and run logs.
  if (PASSWORD.test(target)) {
    throw usage("a URL with a password: put it in PULUMI_BACKEND_URL, and use the target `pulumi:`");
  }
  if (target.startsWith("file://")) return stacksInFolder(folderOf(target), labelOf(target));
  if (target.startsWith("s3://")) return selfManaged(target.replace(/\/+(\?|$)/, "$1"), labelOf(target));

  const url = cliUrl(target.startsWith(THROUGH_CLI) ? target.slice(THROUGH_CLI.length) : target);
  const { listStackNames } = await import("./pulumi/cli");
  return (names ?? (await listStackNames(url))).map((name) => ({
    source: target === THROUGH_CLI ? target + name : `${labelOf(target)}#${name}`,
    address: { kind: "pulumi", url, name },
    relative: `${name}.json`,
  }));
}

export function stacksInFolder(folder: string, label: string): Promise<Stack[]> {
  if (!existsSync(join(folder, ".pulumi"))) {
    throw new DestaleError("unreadable", "not a Pulumi backend: there is no .pulumi folder there");
  }
  return selfManaged(pathToFileURL(realpathSync.native(folder)).href, label);
}

async function selfManaged(url: string, label: string): Promise<Stack[]> {
  const { openStorage } = await import("./self-managed/store");
  const { listBackend } = await import("./self-managed/layout");
  return listBackend(await openStorage(url), url, label.replace(/([^/])\/+$/, "$1"));
}

/** As Pulumi reads it: `file://~`, `file://./relative`, and no percent escapes. */
function folderOf(url: string): string {
  const path = url.slice("file://".length).replace(/\?.*/s, "");
  if (path.startsWith("~")) return join(accountHome(), path.slice(2));
  return resolve(process.platform === "win32" ? path.replace(/^\/(?=\w:)/, "") : path);
}

/** The backend that a later rollback must reach, whatever the folder and the environment are by then. */
function cliUrl(given: string): string {
  const url = given || (process.env.PULUMI_BACKEND_URL ?? "");
  if (PASSWORD.test(url)) return "";
  return url.startsWith("file://") ? `file://${folderOf(url)}${/\?.*/s.exec(url)?.[0] ?? ""}` : url;
}
