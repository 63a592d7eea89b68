/** 7 for `7`, `7.1.0` and `v7.1.0`. */
export function majorOf(version: string): number {
  return parseInt(version.replace(/^v/, ""), 10);
}
