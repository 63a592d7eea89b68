// What the four key services share. A key's URL comes from a state, so none of them trusts it with a host.

import { DestaleError, messageOf } from "../base/errors";
import { parsedOr } from "../base/json";
import { remembered } from "../base/remembered";
import { HttpClient, type HttpHeaders, type HttpOptions } from "../clouds/http";

export const USE_THE_CLI = "put `pulumi:` before the backend's URL";
const ATTEMPTS = 5;
const PAUSE_AFTER_FAILURE_MS = 30_000;

export interface KeyUrl {
  /** The host and the path together, without a leading slash. */
  name: string;
  options: URLSearchParams;
}

export interface KeyService {
  /** Throws if the Pulumi CLI would send the user's credentials to a place that the URL chose. */
  checkForCli?(url: KeyUrl): Promise<void> | void;
  /** Gives the stack's own key in base64, from its `encryptedkey`. */
  unwrap(url: KeyUrl, wrapped: Buffer): Promise<unknown>;
}

export interface Question {
  /** Questions with the same text here share their credentials and connections. */
  account?: string;
  connect(): HttpOptions;
  url: string;
  headers?: HttpHeaders;
  body: object;
  /** The permission that the call needs, in the service's own terms. */
  permission: string;
}

const accounts = new Map<string, { client: HttpClient; failure?: DestaleError; failedAt: number }>();

export function cannotOpen(cause: string): DestaleError {
  return new DestaleError("unreadable", cause);
}

export function checkOptions({ options }: KeyUrl, isKnown: (name: string) => boolean): void {
  const unknown = [...options.keys()].find((name) => !isKnown(name));
  if (unknown === undefined) return;
  const shown = /^\w{1,40}$/.test(unknown) ? `the option ${unknown}` : "an option";
  throw cannotOpen(`its URL has ${shown}, which destale does not take: ${USE_THE_CLI}`);
}

/** Posts JSON, and gives the answer's. */
export async function ask(question: Question): Promise<unknown> {
  const url = new URL(question.url);
  const account = remembered(accounts, `${url.origin} ${question.account}`, () => ({
    client: new HttpClient({ attempts: ATTEMPTS, ...question.connect() }),
    failedAt: 0,
  }));
  // Without credentials or a connection, each of a thousand stacks would wait for the same timeout.
  if (account.failure && Date.now() - account.failedAt < PAUSE_AFTER_FAILURE_MS) throw account.failure;
  const headers = { "content-type": "application/json", ...question.headers };
  const request = { method: "POST", url, headers, body: Buffer.from(JSON.stringify(question.body)) };
  const { status, body } = await account.client.send(request).catch((error: unknown) => {
    account.failedAt = Date.now();
    throw (account.failure = cannotOpen(`cannot ask ${url.host}: ${messageOf(error)}`));
  });
  const text = body.toString();
  if (status === 200) return parsedOr(text);
  // Only the error's code is shown, since its message may quote the request.
  const code = /"(?:__type|status|code)"\s*:\s*"(?:[\w.]+#)?([A-Za-z_]{1,60})"/.exec(text)?.[1];
  throw cannotOpen(`${url.host} answered ${status}${code ? ` (${code})` : ""}: ${cureFor(status, question)}`);
}

function cureFor(status: number, { permission }: Question): string {
  if (status >= 500 || status === 429) return "run again later";
  if (status < 400) return `destale follows no redirect, so name the server that answers, or ${USE_THE_CLI}`;
  return `check that the key is enabled, and that your credentials are valid and have ${permission}`;
}
