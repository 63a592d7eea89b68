import { existsSync } from "node:fs";
import { printableJson } from "../../base/printable";
import { readNamedFile } from "../../files/named";
import { BUNDLED_PROVIDERS, bundledSchema } from "../../schema/bundled";
import { diffSchemas } from "../../schema/diff";
import { parseSchema } from "../../schema/parse";
import type { Schema } from "../../schema/types";
import { print } from "../print";
import { asMarkdown, asText } from "./diff-page";

export interface DiffFlags {
  json?: boolean;
  markdown?: boolean;
}

export function runDiff(old: string, next: string, { json, markdown }: DiffFlags): Promise<void> {
  const diff = diffSchemas(load(old), load(next));
  const page = json ? printableJson(diff, 2) : markdown ? asMarkdown(diff) : asText(diff);
  return print(`${page}\n`);
}

function load(name: string): Schema {
  const looksBundled = BUNDLED_PROVIDERS.includes(name) || /^[\w-]+@v?[\d.]+$/.test(name);
  return looksBundled && !existsSync(name)
    ? bundledSchema(name)
    : readNamedFile(name, "invalid-schema", parseSchema);
}
