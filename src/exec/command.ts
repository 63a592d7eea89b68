// Runs the user's command so that each signal reaches it once. Pulumi takes a first Ctrl-C as "finish
// what is running" and a second as "stop now", which can lose track of resources.

import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { hasCode, messageOf, usage } from "../base/errors";
import { signal } from "../plugins/signal";

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;
const FROM_KEYBOARD: readonly string[] = ["SIGINT", "SIGQUIT"];

/** From here on no signal ends this process: it ends when it has cleaned up after the command. */
export function startCommand([command = "", ...args]: string[], env: NodeJS.ProcessEnv) {
  // The command needs the terminal for its prompts, and so hears the keyboard by itself. With no
  // terminal it gets a group of its own, and hears only us, whether we or our whole group are signalled.
  const sharesGroup = hasTerminal();
  // Whom to signal: the process, or, if negative, its group. Undefined if it did not start.
  let target: number | undefined;
  let isOver = false;
  for (const name of SIGNALS) {
    process.on(name, () => {
      if (target && !isOver && !(sharesGroup && FROM_KEYBOARD.includes(name))) signal(target, name);
    });
  }
  const child = spawn(command, args, { env, stdio: "inherit", detached: !sharesGroup });
  if (child.pid) target = sharesGroup ? child.pid : -child.pid;

  const status = new Promise<number>((resolve, reject) => {
    child.on("exit", (code, name) => {
      isOver = true;
      // As a shell gives it.
      resolve(name ? 128 + constants.signals[name] : (code ?? 1));
    });
    child.on("error", (error) => {
      const cause = hasCode(error, "ENOENT") ? "command not found" : messageOf(error);
      reject(usage(`${command}: ${cause}`));
    });
  });
  return { target, status };
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}
