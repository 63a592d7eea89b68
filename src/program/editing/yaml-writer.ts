// The same edits in YAML, where indentation can take the place of brackets.

import { stringify } from "yaml";
import type { JsonValue } from "../../schema/types";
import type { Dictionary, Expression, List, Member } from "../syntax/expressions";
import { isMember, textOf } from "../syntax/expressions";
import { Obstacle } from "./change";
import { insertion, replacement, type TextEdit } from "./text-edits";
import { SourceWriter } from "./writer";

/** What a string without quotes may not hold, once it is between brackets. */
const NEEDS_QUOTES_IN_FLOW = /[,[\]{}\n]/;

export class YamlWriter extends SourceWriter {
  /** Pulumi also reads JSON, which must stay JSON. */
  private readonly isJson = this.text.trimStart().startsWith("{");

  override literal(value: JsonValue, replaced?: Expression): string {
    const last = replaced && this.text[replaced.end - 1];
    if (typeof value !== "string" || this.isJson || last === '"') return JSON.stringify(value);
    if (last === "'") return `'${value.replaceAll("'", "''")}'`;
    // Version 1.1 also quotes words such as `On`, which some readers take for a boolean.
    const isPlain =
      !NEEDS_QUOTES_IN_FLOW.test(value) && stringify(value, { version: "1.1" }) === `${value}\n`;
    return isPlain ? value : JSON.stringify(value);
  }

  override sourceOf(value: Expression): string {
    const source = super.sourceOf(value);
    if (source.includes("\n") || ("form" in value && value.form === "block")) {
      throw new Obstacle("The value is an indented block.", value);
    }
    const isBare = value.kind !== "list" && value.kind !== "dictionary" && !`"'`.includes(source.charAt(0));
    return isBare && NEEDS_QUOTES_IN_FLOW.test(source) ? JSON.stringify(textOf(value) ?? source) : source;
  }

  protected override memberText(_form: Dictionary["form"], key: string, value: string): string {
    return `${this.isJson ? JSON.stringify(key) : key}: ${value}`;
  }

  override add(holder: Dictionary, key: string, value: string): TextEdit[] {
    const member = this.memberText(holder.form, (holder.namespace ?? "") + key, value);
    const parent = holder.omitted?.key;
    if (!holder.last || (holder.form === "flow" && !parent)) return this.addItem(holder, member);
    const { start, end } = holder.last;
    if (holder.form === "flow" && parent) {
      return [{ ...insertion(end, member), brackets: [`, ${this.memberText("flow", parent, "{ ")}`, " }"] }];
    }
    const indentation = start - this.lineStartOf(start);
    const lineStart = this.lineBreakAt(end) + " ".repeat(indentation);
    const lines = parent ? [`${parent}:`, `  ${member}`] : [member];
    return lines.map((line) => ({ ...insertion(this.lineEndOf(end), lineStart + line), depth: indentation }));
  }

  override remove(holder: Dictionary, member: Member, isFirst: boolean): TextEdit[] {
    if (holder.form === "flow") return super.remove(holder, member, isFirst);
    const next = holder.entries[holder.entries.indexOf(member) + 1];
    // A block with no members would be null.
    if (isFirst && !next && !holder.namespace) return [replacement(member, "{}")];
    // The first member of a list's element shares its line with the dash.
    if (isFirst && next && this.indentationBefore(holder.start) === undefined)
      return [{ start: member.start, end: next.start, text: "" }];
    return [this.deletionOfLines(member)];
  }

  override wrap(value: Expression): TextEdit[] {
    if (value.kind === "name" && value.name.startsWith("&") && this.text[value.start] !== "*") {
      throw new Obstacle("The value has an anchor, so the edit would change its aliases too.", value);
    }
    if (value.kind !== "dictionary" || value.form !== "block") {
      const source = this.sourceOf(value);
      return source === super.sourceOf(value) ? super.wrap(value) : [replacement(value, `[${source}]`)];
    }
    // A dash may stand as far left as its key, so it fits into the indentation that is there.
    if (this.indentationBefore(value.start)?.endsWith("  ") && value.entries.every(isMember)) {
      return [{ start: value.start - 2, end: value.start - 1, text: "-" }];
    }
    throw new Obstacle("The block's indentation leaves no room for a dash.", value);
  }

  override unwrap(list: List, item: Expression): TextEdit[] {
    if (list.form !== "block") return super.unwrap(list, item);
    return [{ start: list.start, end: list.start + 1, text: " " }];
  }

  override stringify(): undefined {
    return undefined;
  }
}
