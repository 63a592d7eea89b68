// The process inside the sandbox. The providers that its jobs start inherit its environment.

import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { messageOf } from "../../base/errors";
import { environment, startStub } from "./environment";
import type { JobContext, Jobs, Reply, Request } from "./jobs";

const [file = "", home = ""] = process.argv.slice(2);
const { jobs } = createRequire(file)(file) as { jobs: Jobs };
let refused = 0;
const stub = startStub(() => refused++).then((url) => {
  process.env = environment(home, url);
  return url;
});

async function serve({ id, job, input }: Request): Promise<void> {
  const send = (reply: Reply): void => void process.send?.(reply, () => {});
  try {
    const context: JobContext = {
      stub: await stub,
      refusals: () => refused,
      progress: (...progress) => send({ id, progress }),
    };
    send({ id, result: await jobs[job]?.(input as never, context) });
  } catch (error) {
    send({ id, error: messageOf(error) });
  }
}

process.on("message", (request: Request) => void serve(request));
for (const event of ["disconnect", "SIGTERM", "SIGINT"]) process.on(event, () => process.exit());
process.on("exit", () => {
  try {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    // A provider does not notice that its caller has gone. Those that launch.ts has not already ended
    // are in this process's own group. Windows ends a process's children by itself.
    if (process.platform !== "win32") process.kill(-process.pid, "SIGKILL");
  }
});
// The parent may have gone while this file was loading.
if (!process.connected) process.exit();
