// Where V8's own settings suit a fleet badly. These change its speed and memory, and never a result.

import type * as V8 from "node:v8";

/** A job that is still running after this long is not short after all. */
const SHORT_JOB_MS = 5000;

/** V8 lets a heap grow to four times what is alive before it collects. */
export function collectSooner(): void {
  setFlag("--heap-growing-percent=40");
}

/** In a short job, optimising JavaScript takes more processor time than it saves. The core is optimised all the same. */
export function postponeOptimising(): void {
  setFlag("--no-turbofan");
  setTimeout(() => setFlag("--turbofan"), SHORT_JOB_MS).unref();
}

function setFlag(flag: string): void {
  // Few runs come here, and loading this module would slow the start of all.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  (require("node:v8") as typeof V8).setFlagsFromString(flag);
}
