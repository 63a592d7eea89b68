// Real providers and the Pulumi CLI run only in a network namespace of their own, with nothing but
// loopback, an empty home and none of the user's environment.

import { spawn, spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { dirname } from "node:path";
import { CACHE, temporaryFolder } from "../../support/places.mjs";

/** The command, arguments and options that `spawn` needs to run a program in a new sandbox. */
export function sandboxed(command, args) {
  const user = process.getuid() === 0 ? [] : ["--map-root-user"];
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
    HOME: temporaryFolder(),
    TMPDIR: temporaryFolder(),
    CI: process.env.CI,
    DESTALE_TEST_CACHE: CACHE,
    DESTALE_TEST_SANDBOX: "1",
  };
  // It dies with its parent, which is all that the runner kills at a timeout.
  const start = ["sh", "-c", 'ip link set lo up && exec setpriv --pdeathsig KILL "$@"', "sh"];
  return ["unshare", ["--net", ...user, ...start, command, ...args], { env }];
}

/**
 * Runs this whole file again in a sandbox, and exits with its status. Only that second run gets past
 * the call, so install and build programs before it.
 */
export function isolate() {
  if (process.env.DESTALE_TEST_SANDBOX) return expectSandbox();
  const [command, args, options] = sandboxed(process.execPath, process.argv.slice(1));
  const { status, error } = spawnSync(command, args, { ...options, stdio: "inherit" });
  if (error) throw error;
  process.exit(status ?? 1);
}

export function expectSandbox() {
  if (process.env.DESTALE_TEST_SANDBOX && Object.keys(networkInterfaces()).join() === "lo") return;
  throw new Error("this runs only in a sandbox: call isolate() first");
}

/** Starts a program. The promise has its `child`, and gives `output`: both streams, as they came. */
export function run(command, args, options = {}) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const printed = { stdout: "", stderr: "", output: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
      printed.output += text;
    });
  }
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => resolve({ status, signal, ...printed }));
  });
  return Object.assign(ended, { child });
}
