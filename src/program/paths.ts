// A hazard's path, taken apart into the keys that a program writes and the indexes that it does not.

import { parsePath, type Step } from "../pulumi/property-paths";

export function isKey(step: Step): step is string {
  return typeof step === "string" && step !== "*";
}

export function keysOf(path: string): string[] {
  return parsePath(path).filter(isKey);
}

/** `key` is the last one, or empty if there is none. `indexes` follow it where the hazard is about elements. */
export function splitPath(path: string): { parents: Step[]; key: string; indexes: Step[] } {
  const steps = parsePath(path);
  const last = steps.findLastIndex(isKey);
  const key = String(steps[last] ?? "");
  return { parents: steps.slice(0, Math.max(last, 0)), key, indexes: steps.slice(last + 1) };
}
