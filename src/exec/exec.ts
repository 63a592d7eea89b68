import { spawn } from "node:child_process";
import { messageOf, usage } from "../base/errors";
import { packageFile } from "../base/package";
import type { Plugin } from "../plugins/installed";
import { startCommand } from "./command";
import type { SchemaFile } from "./schemas";
import { buildStage, createStage, type Stage } from "./stage/stage";
import { openSwitchboard } from "./stage/switchboard";
import { tearDown } from "./stage/teardown";
import type { Tally } from "./tally";

/** Runs a command with a proxy in front of each provider that a Pulumi engine under it starts. */
export async function execute(command: string[], schemas: SchemaFile[], tally: Tally): Promise<number> {
  if (process.platform === "win32") throw usage("exec needs Linux or macOS: use WSL, or `destale migrate`");

  async function guard(plugin: Plugin, port: number) {
    try {
      const { guardProvider } = await import("./proxy");
      const [schema] = schemas.flatMap((each) => each.fitTo(plugin) ?? []);
      const proxy = await guardProvider(port, tally, schema);
      tally.proxied.add(plugin);
      return proxy;
    } catch (error) {
      tally.warnings.push(`${plugin.binary} ran without the proxy: ${messageOf(error)}`);
      return undefined;
    }
  }

  const stage = createStage();
  let closeSwitchboard, dismissJanitor, status;
  try {
    const { plugins, env } = buildStage(stage);
    closeSwitchboard = openSwitchboard(stage, plugins, guard);
    const running = startCommand(command, env);
    if (running.target) dismissJanitor = postJanitor(stage, running.target);
    // The proxy's code loads while the engine starts.
    [status] = await Promise.all([running.status, import("./proxy")]);
    return status;
  } finally {
    closeSwitchboard?.();
    try {
      tally.warnings.push(...tearDown(stage, { hasFailed: status !== 0 }));
    } finally {
      await dismissJanitor?.();
    }
  }
}

/**
 * The janitor cleans up after a destale that was killed. It is a shell that waits on a pipe, and starts after-kill.ts
 * only if the pipe closes without the line that dismisses it. Returns the function that sends that line.
 */
function postJanitor(stage: Stage, target: number): () => Promise<unknown> {
  const script = packageFile("dist/exec/after-kill.js");
  const command = [process.execPath, script, stage.root, stage.userHome, String(target)];
  const janitor = spawn("/bin/sh", ["-c", 'read -r line || exec "$@"', "destale", ...command], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const gone = new Promise((resolve) => janitor.on("error", resolve).on("exit", resolve));
  janitor.stdin.on("error", () => {});
  return () => {
    janitor.stdin.end("\n");
    return gone;
  };
}
