// Answers the shims. Each says `start PID ID PORT` when its provider listens, waits for the port of a
// proxy, and says `end PID` when the provider has gone.

import { execFileSync } from "node:child_process";
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Plugin } from "../../plugins/installed";
import type { Proxy } from "../proxy";
import { systemPath, tell } from "./processes";
import type { Stage } from "./stage";

/** Returns the function that closes it, with every proxy. `open` gives `undefined` to stay out of the way. */
export function openSwitchboard(
  stage: Stage,
  plugins: Plugin[],
  open: (plugin: Plugin, port: number) => Promise<Proxy | undefined>,
): () => void {
  execFileSync("mkfifo", [stage.requests], { env: { PATH: systemPath() } });
  // Open for writing too, or the pipe would end each time that no shim has it open.
  const fd = openSync(stage.requests, constants.O_RDWR | constants.O_NONBLOCK);
  const requests = new Socket({ fd, readable: true, writable: false });
  const proxies = new Map<string, Promise<Proxy | undefined>>();

  function close(pid: string): void {
    void proxies.get(pid)?.then((proxy) => proxy?.close());
    proxies.delete(pid);
  }

  createInterface({ input: requests }).on("line", (line) => {
    const [verb, pid = "", id, port = ""] = line.split(" ");
    close(pid);
    if (verb !== "start") return;
    const plugin = plugins[Number(id)];
    const opening = plugin ? open(plugin, Number(port)) : Promise.resolve(undefined);
    proxies.set(pid, opening);
    void opening.then((proxy) => tell(join(stage.launches, `${pid}.port`), `${proxy?.port ?? port}\n`));
  });

  return () => {
    requests.destroy();
    for (const pid of proxies.keys()) close(pid);
  };
}
