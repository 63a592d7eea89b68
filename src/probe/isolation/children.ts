import type { ChildProcess } from "node:child_process";

const children = new Set<ChildProcess>();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

/** A provider does not notice that its caller has gone, and would run on. */
export function endWithThisProcess(child: ChildProcess): void {
  children.add(child.on("exit", () => children.delete(child)));
}
