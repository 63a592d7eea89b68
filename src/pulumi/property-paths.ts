export type Step = string | number;

/** A path as keys and indexes. Going into a secret adds no step. */
export type Path = readonly Step[];

const PLAIN_KEY = /^[A-Za-z_][A-Za-z0-9_]*$/;

/** Pulumi's property-path syntax: `rules[0].port`, `tags["a.b"]`. */
export function formatPath(steps: Path): string {
  let path = "";
  for (const step of steps) {
    if (typeof step === "number") path += `[${step}]`;
    else if (!PLAIN_KEY.test(step)) path += `["${step.replaceAll('"', '\\"')}"]`;
    else path += path ? `.${step}` : step;
  }
  return path;
}

const STEP = /\["((?:[^"\\]|\\.)*)"\]|\[([^\]]*)\]|([^.[]+)/g;

/** The steps of a property path. An index becomes a number, and a wildcard stays `*`. */
export function parsePath(path: string): Step[] {
  return [...path.matchAll(STEP)].map(([, quoted, index, name]) =>
    index && index !== "*" ? Number(index) : (quoted?.replaceAll('\\"', '"') ?? index ?? name ?? ""),
  );
}

/** Whether a path lies at or under a pattern, in which `*` is any key or index. */
export function coversPath(pattern: Path, steps: Path): boolean {
  return pattern.length <= steps.length && pattern.every((step, at) => step === "*" || step === steps[at]);
}

/** `rules.port` for `rules[0].port` and for `rules[*].port`. */
export function withoutIndexes(path: string): string {
  return path.includes("[") ? path.replace(/\[(\d+|\*)]/g, "") : path;
}
