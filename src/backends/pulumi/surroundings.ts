// The folder, the environment and the login that `pulumi` runs with.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { isRecord } from "../../base/objects";
import { attempt } from "../../files/calls";
import { accountHome } from "../../pulumi/home";

const PROJECT_FILES = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"];
const PATH_VARIABLE = /_(FILE|PATH|DIR|HOME|BUNDLE|CREDENTIALS|CONFIG)$|^PG(SSL\w+|PASSFILE|SERVICEFILE)$/;

/**
 * Inside a project, Pulumi refuses other projects' stacks and may write to the project's files. So it runs
 * in the nearest folder that is in no project, and relative paths are first made absolute.
 */
export function surroundings(url: string): { cwd: string; env: NodeJS.ProcessEnv } {
  let cwd = process.cwd();
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (PROJECT_FILES.some((name) => existsSync(join(folder, name)))) cwd = dirname(folder);
  }
  const env: NodeJS.ProcessEnv = { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" };
  for (const [name, value] of Object.entries(env)) {
    if (!value) continue;
    if (name === "PULUMI_HOME" || (PATH_VARIABLE.test(name) && existsSync(value))) env[name] = resolve(value);
  }
  env.PATH &&= env.PATH.split(delimiter)
    .map((folder) => resolve(folder))
    .join(delimiter);
  if (url) env.PULUMI_BACKEND_URL = url;
  return { cwd, env };
}

/** What `pulumi login` stored. It has no members if the file is missing, damaged or encrypted. */
export function storedCredentials(): Record<string, unknown> {
  const folder =
    process.env.PULUMI_CREDENTIALS_PATH || process.env.PULUMI_HOME || join(accountHome(), ".pulumi");
  const stored = attempt((): unknown => JSON.parse(readFileSync(join(folder, "credentials.json"), "utf8")));
  return isRecord(stored) ? stored : {};
}

/** The URL that `pulumi login` stored, or an empty text. */
export function currentLogin(): string {
  const { current } = storedCredentials();
  return typeof current === "string" ? current : "";
}

/** The backend that the CLI uses for an address's `url`. Empty if that cannot be told. */
export function loginFor(url: string): string {
  return url || process.env.PULUMI_BACKEND_URL || currentLogin();
}
