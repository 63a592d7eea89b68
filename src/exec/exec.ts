import { messageOf, usage } from "../base/errors";
import type { Plugin } from "../plugins/installed";
import { startCommand } from "./command";
import { postJanitor } from "./janitor";
import type { SchemaFile } from "./schemas";
import type { Proxy } from "./proxy";
import { Stage } from "./stage/stage";
import { openSwitchboard } from "./stage/switchboard";
import type { Tally } from "./tally";
import { type Leftovers, tearDown } from "./stage/teardown";

export interface ExecResult extends Leftovers {
  status: number;
  tally: Tally;
  /** The providers that ran behind a proxy. */
  proxied: Plugin[];
}

/** Runs a command with a proxy in front of each provider that a Pulumi engine under it starts. */
export async function execute(
  command: string,
  args: readonly string[],
  schemas: readonly SchemaFile[],
  tally: Tally,
): Promise<ExecResult> {
  if (process.platform === "win32") {
    throw usage("exec needs Linux or macOS: use WSL, or `destale migrate`");
  }
  const proxied = new Set<Plugin>();
  const problems: string[] = [];

  async function guard(plugin: Plugin | undefined, port: number): Promise<Proxy | undefined> {
    if (!plugin) return undefined;
    try {
      const { guardProvider } = await import("./proxy");
      const schema = schemas.find((each) => each.covers(plugin));
      const options = { isApproximate: !schema?.describes(plugin), replacements: schema?.replacements };
      const proxy = await guardProvider(port, schema?.judge, tally, options);
      proxied.add(plugin);
      return proxy;
    } catch (error) {
      problems.push(`${plugin.binary} ran without the proxy: ${messageOf(error)}`);
      return undefined;
    }
  }

  const stage = Stage.create();
  let closeSwitchboard, dismissJanitor, status, leftovers;
  try {
    const { plugins, env } = stage.build();
    closeSwitchboard = openSwitchboard(stage, (id, port) => guard(plugins[id], port));
    const running = startCommand(command, args, env);
    if (running.target) dismissJanitor = postJanitor(stage, running.target);
    // The proxy's code loads while the engine starts.
    [status] = await Promise.all([running.status, import("./proxy")]);
  } finally {
    closeSwitchboard?.();
    try {
      leftovers = tearDown(stage, { hasFailed: status !== 0 });
    } finally {
      await dismissJanitor?.();
    }
  }
  problems.push(...leftovers.problems);
  return { status, tally, proxied: [...proxied], installed: leftovers.installed, problems };
}
