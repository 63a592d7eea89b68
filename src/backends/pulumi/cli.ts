// Runs the user's own `pulumi`. States pass through pipes only.

import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { DestaleError, hasCode, messageOf, usage } from "../../base/errors";
import { parsedOr } from "../../base/json";
import { isRecord } from "../../base/objects";
import { ownRoom, readStream } from "../../files/read";
import type { Slices } from "../../files/write";
import { keyVariables } from "../../keys/keyring";
import { withoutPasswords } from "../passwords";
import { withRetries } from "../../clouds/retry";
import { surroundings } from "./surroundings";

const LOCKED = /currently locked|\[409\]|update is (currently )?in progress/i;
const PASSING =
  /\[(429|50[0234])\]|StatusCode: (429|50[0234])|connection reset|i\/o timeout|handshake timeout/i;
const RATE_LIMITED = /request rate-limit exceeded/i;
/** Their waits add up to about a minute, so that a rate limit has time to lift. */
export const RATE_LIMIT_ATTEMPTS = 12;
const LONGEST_MESSAGE = 400;
/** More than a pipe holds, so that a program which has taken all of it must be reading. */
const PIPE_FULL_OF_SPACE = 2 ** 20;

export interface CliCall {
  /** The backend, or an empty text for the current login. */
  url: string;
  args: readonly string[];
  /** For a command that opens secrets: the stack's `secrets_providers`. */
  secretsProvider?: unknown;
}

/** For a command that changes nothing, and so can be tried again. */
export function askPulumi(call: CliCall): Promise<Buffer> {
  return withRetries(
    () => despiteRateLimit(call, () => runPulumi(call)),
    (error) => PASSING.test(messageOf(error)),
  );
}

/** Tries `work` again while it is this command that meets the limit. Any other has had its own attempts. */
export function despiteRateLimit<T>(call: CliCall, work: () => Promise<T>): Promise<T> {
  const isLimited = (message: string): boolean =>
    message.startsWith(nameOf(call)) && RATE_LIMITED.test(message);
  return withRetries(work, (error) => isLimited(messageOf(error)), RATE_LIMIT_ATTEMPTS);
}

function nameOf({ args: [group, action] }: CliCall): string {
  return `pulumi ${group} ${action}`;
}

/** `makeInput` gives JSON. It is called only once the CLI has started up and is waiting to read it. */
export async function runPulumi(call: CliCall, makeInput?: () => Promise<Slices>): Promise<Buffer> {
  const { cwd, env } = surroundings(call.url);
  const child = spawn("pulumi", [...call.args, "--non-interactive", "--color=never"], {
    cwd,
    env: { ...env, ...(await keyVariables(call.secretsProvider)) },
    // A process group of its own keeps Ctrl-C from cutting an import short.
    detached: process.platform !== "win32",
  });
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors += text));
  const ended = new Promise<number | null>((done, fail) => child.on("error", fail).on("close", done));
  try {
    const [status, output] = await Promise.all([
      ended,
      readStream(child.stdout, ownRoom),
      feed(child.stdin, makeInput),
    ]);
    if (status === 0) return output;
  } catch (error) {
    if (child.pid !== undefined || !hasCode(error, "ENOENT")) throw error;
    throw usage("this backend is reached through the Pulumi CLI, and `pulumi` is not on PATH");
  }
  const cause = errors.slice(Math.max(0, errors.indexOf("error: "))).replace(/^error: /, "");
  const message =
    withoutPasswords(cause).replace(/\s+/g, " ").trim().slice(0, LONGEST_MESSAGE) ||
    "it failed without a message";
  throw new DestaleError(LOCKED.test(cause) ? "locked" : "unreadable", `${nameOf(call)}: ${message}`);
}

async function feed(stdin: Writable, makeInput: (() => Promise<Slices>) | undefined): Promise<void> {
  // If it stops reading, its status and message say why.
  stdin.on("error", () => undefined);
  try {
    if (!makeInput) return;
    const hasQuit = await new Promise((done) => stdin.write(Buffer.alloc(PIPE_FULL_OF_SPACE, " "), done));
    if (!hasQuit) for (const slice of await makeInput()) stdin.write(slice);
  } finally {
    stdin.end();
  }
}

export async function listStackNames(url: string, organization: string | undefined): Promise<string[]> {
  const args = ["stack", "ls", "--all", "--json", "--fully-qualify-stack-names"];
  if (organization !== undefined) args.push(`--organization=${organization}`);
  const listed = parsedOr((await askPulumi({ url, args })).toString());
  if (!Array.isArray(listed)) throw new DestaleError("unreadable", "pulumi stack ls did not print a list");
  return listed
    .flatMap((stack) => (isRecord(stack) && typeof stack.name === "string" ? [stack.name] : []))
    .sort();
}
