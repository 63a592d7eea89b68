// The process inside the sandbox. It does one job at a time, and the providers inherit its environment.

import { rmSync } from "node:fs";
import { messageOf } from "../../base/errors";
import { askPlugin, type Question } from "../running";
import { surveyPlugin } from "../../probe/pulumi/survey";
import type { Progress, RunOptions, Suspect } from "../../probe/survey";
import { examine } from "../../probe/terraform/examine";
import { Provider } from "../../probe/terraform/provider";
import { surveyProvider } from "../../probe/terraform/survey";
import { environment, startStub } from "./environment";

interface Subject {
  path: string;
  options: RunOptions;
}

const home = process.argv[2] ?? "";
const stub = startStub().then((url) => {
  process.env = environment(home, url);
  return url;
});

const open = async ({ path, options }: Subject): Promise<Provider> =>
  Provider.open(path, options, await stub);

const jobs = {
  surveyProvider: async (input: Subject & { isTarget: boolean }, progress: Progress) =>
    surveyProvider(await open(input), input.isTarget, progress),
  examine: async (input: Subject & { suspects: Suspect[] }, progress: Progress) =>
    examine(await open(input), input.suspects, progress),
  surveyPlugin: ({ path, options }: Subject, progress: Progress) => surveyPlugin(path, options, progress),
  askPlugin: (question: Question) => askPlugin(question),
};

export type Jobs = typeof jobs;

export interface Request {
  id: number;
  job: keyof Jobs;
  input: unknown;
}

export type Reply = { id: number } & (
  { progress: [number, number] } | { result: unknown } | { error: string }
);

async function serve({ id, job, input }: Request): Promise<void> {
  const send = (reply: Reply): void => void process.send?.(reply, () => {});
  try {
    const result = await jobs[job](input as never, (...progress) => send({ id, progress }));
    send({ id, result });
  } catch (error) {
    send({ id, error: messageOf(error) });
  }
}

let queue: Promise<unknown> = stub;
process.on("message", (request: Request) => void (queue = queue.then(() => serve(request))));
for (const event of ["disconnect", "SIGTERM", "SIGINT"]) process.on(event, () => process.exit());
process.on("exit", () => {
  try {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    // A provider does not notice that its caller has gone. They are all in this process's own group, and
    // Windows ends a process's children by itself.
    if (process.platform !== "win32") process.kill(-process.pid, "SIGKILL");
  }
});
// The parent may have gone while this file was loading.
if (!process.connected) process.exit();
