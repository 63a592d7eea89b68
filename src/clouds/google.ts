// Google's credentials, in Pulumi's order.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AuthClient } from "google-auth-library";
import { messageOf, usage } from "../base/errors";
import { parsedOr } from "../base/json";
import { isRecord } from "../base/objects";
import { parseJson } from "../files/json";
import { unwrap } from "../files/saved-form";
import { variable } from "./variables";

/** Gives a function that returns a valid access token. Credentials are looked for at its first call. */
export function googleTokens(scope: string): () => Promise<string> {
  const fixed = variable("GOOGLE_CREDENTIALS") ? undefined : variable("GOOGLE_OAUTH_ACCESS_TOKEN");
  if (fixed) return () => Promise.resolve(fixed);
  let client: Promise<AuthClient> | undefined;
  let pending: Promise<string> | undefined;
  async function token(): Promise<string> {
    const { Authorization = "" } = await (await (client ??= clientFor(scope))).getRequestHeaders();
    return Authorization.replace(/^Bearer /, "");
  }
  // Not every kind of client shares a renewal between the requests that wait for it.
  return () => (pending ??= token().finally(() => (pending = undefined)));
}

async function clientFor(scope: string): Promise<AuthClient> {
  const { Compute, GoogleAuth } = await import("google-auth-library");
  const fromJson = (source: string, read: () => Buffer): AuthClient => {
    try {
      return new GoogleAuth({ scopes: scope }).fromJSON(objectIn(read()));
    } catch (error) {
      throw usage(`${source}: ${messageOf(error)}`);
    }
  };
  const text = variable("GOOGLE_CREDENTIALS");
  if (text) return fromJson("GOOGLE_CREDENTIALS", () => Buffer.from(text));
  const file = variable("GOOGLE_APPLICATION_CREDENTIALS") ?? [gcloudFile()].find(existsSync);
  if (file) return fromJson(file, () => readFileSync(file));
  if (variable("GCE_METADATA_HOST")) return new Compute({ scopes: scope });
  throw usage(
    "no Google credentials: run `gcloud auth application-default login`, or set GOOGLE_CREDENTIALS. " +
      "For the service account of a machine in Google Cloud, set GCE_METADATA_HOST=metadata.google.internal",
  );
}

function objectIn(saved: Buffer): Record<string, unknown> {
  // JSON.parse takes a repeated key, as Go does, but its message would quote the private key.
  const credentials = parsedOr(new TextDecoder().decode(unwrap(saved).text));
  if (isRecord(credentials)) return credentials;
  try {
    parseJson(saved);
  } catch (error) {
    throw usage(`it holds no JSON object: ${messageOf(error)}`);
  }
  throw usage("it holds no JSON object");
}

function gcloudFile(): string {
  const settings = process.platform === "win32" ? (process.env.APPDATA ?? "") : join(homedir(), ".config");
  return join(settings, "gcloud/application_default_credentials.json");
}
