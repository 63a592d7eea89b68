import { existsSync, readFileSync } from "node:fs";
import { DestaleError, messageOf } from "../../base/errors";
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
  if (looksBundled && !existsSync(name)) return bundledSchema(name);
  try {
    return parseSchema(readFileSync(name));
  } catch (error) {
    throw new DestaleError("invalid-schema", `${name}: ${messageOf(error)}`);
  }
}
