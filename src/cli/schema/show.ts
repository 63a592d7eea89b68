import { BundledSchema, bundledNames, bundledSchema } from "../../schema/bundled";

export function runShow(name: string | undefined): void {
  if (name !== undefined) return void process.stdout.write(`${JSON.stringify(bundledSchema(name))}\n`);
  for (const each of bundledNames()) {
    const { provider, version, sources } = new BundledSchema(each);
    process.stdout.write(`${each.padEnd(8)} Pulumi's ${provider} ${version}, from ${sources.join(", ")}\n`);
  }
}
