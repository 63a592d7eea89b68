import { codeSpan, table } from "../base/markdown";
import { type Spec, resourceSpec } from "../planning/spec";
import { isOutputOnly } from "../schema/resolve";
import type { SchemaJson } from "../schema/types";
import { validateSchema } from "../schema/validate";
import { describe, mustBeGiven, textOf } from "./describe";

export interface DocsOptions {
  /** Default: `"markdown"`. */
  format?: "markdown" | "text";
}

/** Reference docs for a built schema or a schema file: a section for each resource type. */
export function referenceDocs(schema: SchemaJson, { format = "markdown" }: DocsOptions = {}): string {
  validateSchema(schema);
  const markdown = format === "markdown";
  const heading = (level: string, text: string) => (markdown ? `${level} ${codeSpan(text)}` : text);
  const title = [schema.provider, schema.version].filter(Boolean).join(" ");
  const blocks = [heading("#", title), textOf(schema, markdown)];
  for (const [token, resource] of Object.entries(schema.resources)) {
    const root = resourceSpec(resource, schema.complete ?? false);
    const rows = rowsOf(root, "", markdown);
    const { markdownDescription } = root.behaviour;
    blocks.push(heading("##", token), textOf({ ...resource, markdownDescription }, markdown));
    if (rows.length > 0) blocks.push(markdown ? tableOf(rows) : rows.map(paragraph).join("\n"));
  }
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

type DocsRow = [path: string, type: string, use: string, text: string];

function rowsOf(spec: Spec, path: string, markdown: boolean): DocsRow[] {
  if (spec.element) return rowsOf(spec.element, `${path}[*]`, markdown);
  return [...(spec.members ?? [])].flatMap(([name, member]) => {
    const { schema, behaviour } = member;
    if (schema.removed) return [];
    const inner = path ? `${path}.${name}` : name;
    const reason = textOf({ description: behaviour.deprecationMessage }, markdown);
    const text = [describe(name, member, markdown), schema.deprecated && "Deprecated.", reason];
    const use = isOutputOnly(member.schema) ? "output" : mustBeGiven(member) ? "required" : "optional";
    const row: DocsRow = [inner, typeOf(member), use, text.filter(Boolean).join(" ")];
    return [row, ...rowsOf(member, inner, markdown)];
  });
}

function typeOf({ kind, element, behaviour }: Spec): string {
  return element ? `${kind} of ${typeOf(element)}` : (behaviour.format ?? kind);
}

function tableOf(rows: DocsRow[]): string {
  const cell = (text: string) => text.replaceAll("|", "\\|").replace(/\s*[\r\n]\s*/g, " ");
  const lines = rows.map(([path, ...rest]) => [codeSpan(path), ...rest].map(cell));
  return table(["Attribute", "Type", "Use", "Description"], lines).join("\n");
}

function paragraph([path, type, use, text]: DocsRow): string {
  return `  ${path} (${type}, ${use})${text && `\n      ${text}`}`;
}
