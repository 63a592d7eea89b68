import { existsSync } from "node:fs";
import { readNamedFile } from "../../files/named";
import { BUNDLED_PROVIDERS, bundledSchema } from "../../schema/bundled";
import { diffSchemas } from "../../schema/diff";
import { parseSchema } from "../../schema/parse";
import type { Schema } from "../../schema/types";
import { asMarkdown, asText } from "./diff-page";

export interface DiffFlags {
  json?: boolean;
  markdown?: boolean;
}

export function runDiff(old: string, next: string, { json, markdown }: DiffFlags): void {
  const diff = diffSchemas(load(old), load(next));
  const page = json ? JSON.stringify(diff, null, 2) : markdown ? asMarkdown(diff) : asText(diff);
  process.stdout.write(`${page}\n`);
}

function load(name: string): Schema {
  const looksBundled = BUNDLED_PROVIDERS.includes(name) || /^[\w-]+@v?[\d.]+$/.test(name);
  return looksBundled && !existsSync(name)
    ? bundledSchema(name)
    : readNamedFile(name, "invalid-schema", parseSchema);
}
