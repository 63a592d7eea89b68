/** The parts of `aws`, `aws@7` or `aws@v7.1.0`. Any other text has no `name`. */
export function parseRelease(text: string): { name?: string; version?: string } {
  const [, name, version] = /^([\w-]+)(?:@v?(\d+(?:\.[\w.+-]+)?))?$/.exec(text) ?? [];
  return { name, version };
}

/** 7 for `7`, `7.1.0` and `v7.1.0`. */
export function majorOf(version: string): number {
  return parseInt(version.startsWith("v") ? version.slice(1) : version, 10);
}

/** A missing part counts as 0. A pre-release is older than its release, and no older than another pre-release. */
export function isOlder(version: string, other: string): boolean {
  const [left, right] = [partsOf(version), partsOf(other)];
  const first = left.findIndex((part, index) => part !== right[index]);
  return (left[first] ?? 0) < (right[first] ?? 0);
}

function partsOf(version: string): number[] {
  const [, major, minor, patch, preRelease] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-)?/.exec(version) ?? [];
  return [Number(major ?? 0), Number(minor ?? 0), Number(patch ?? 0), preRelease ? 0 : 1];
}
