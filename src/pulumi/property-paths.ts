const PLAIN_KEY = /^[A-Za-z_][A-Za-z0-9_]*$/;

/** Pulumi's property-path syntax: `rules[0].port`, `tags["a.b"]`. */
export function formatPath(steps: readonly (string | number)[]): string {
  let path = "";
  for (const step of steps) {
    if (typeof step === "number") path += `[${step}]`;
    else if (!PLAIN_KEY.test(step)) path += `["${step.replaceAll('"', '\\"')}"]`;
    else path += path ? `.${step}` : step;
  }
  return path;
}
