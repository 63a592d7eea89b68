// Small edits of TypeScript, JavaScript and Python, in the style of the code around them.

import { isRecord } from "../../base/objects";
import type { JsonValue } from "../../schema/types";
import type { Origin } from "../finding/values";
import type { Dictionary, Expression, List, Member } from "../syntax/expressions";
import { pythonName } from "../syntax/sdk";
import type { Tree } from "../syntax/tree";
import { type Change, Obstacle } from "./change";
import { insertion, TextLayout, replacement, surrounding, type TextEdit } from "./text-edits";

export class SourceWriter extends TextLayout {
  constructor(readonly tree: Tree) {
    super(tree.text);
  }

  private get isPython(): boolean {
    return this.tree.language === "python";
  }

  /** How the language spells a key. The first is the usual way: a Python dictionary also takes Pulumi's own. */
  spellingsOf(key: string): [string, ...string[]] {
    return this.isPython ? [pythonName(key), key] : [key];
  }

  sourceOf({ start, end }: Expression): string {
    return this.text.slice(start, end);
  }

  /** A value as source text. A string gets the quotes of the one that it replaces, or else the file's. */
  literal(value: JsonValue, replaced?: Expression): string {
    if (Array.isArray(value)) return `[${value.map((item: JsonValue) => this.literal(item)).join(", ")}]`;
    if (isRecord(value)) {
      const members = Object.entries(value).map(([key, each]) =>
        this.memberText("quoted", key, this.literal(each)),
      );
      return `{${members.join(", ")}}`;
    }
    if (typeof value !== "string") {
      const python = { true: "True", false: "False", null: "None" }[JSON.stringify(value)];
      return (this.isPython ? python : undefined) ?? JSON.stringify(value);
    }
    const last = replaced && this.text[replaced.end - 1];
    const quote = last === "'" || last === '"' ? last : (this.tree.quote ?? '"');
    const escaped = JSON.stringify(value).slice(1, -1);
    return quote === '"' ? `"${escaped}"` : `'${escaped.replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
  }

  /** Puts another value in the place of a literal. */
  rewrite({ value, trail }: Origin, to: JsonValue): Change {
    return { at: value, edits: [replacement(value, this.literal(to, value))], trail };
  }

  /** An object of members that are source text already. */
  object(members: [key: string, value: string][]): string {
    const form = this.isPython ? "quoted" : "object";
    const inside = members
      .map(([key, value]) => this.memberText(form, this.spellingsOf(key)[0], value))
      .join(", ");
    return this.isPython ? `{${inside}}` : `{ ${inside} }`;
  }

  protected memberText(form: Dictionary["form"], key: string, value: string): string {
    if (form === "keywords") return `${key}=${value}`;
    return `${form === "quoted" ? this.literal(key) : key}: ${value}`;
  }

  /** Gives a member a key, which may be the one that it has. A shorthand is written out. */
  rekey({ key, keyStart, shorthand }: Member, to: string): TextEdit[] {
    if (shorthand) return [insertion(keyStart, `${to}: `)];
    return to === key ? [] : [{ start: keyStart, end: keyStart + key.length, text: to }];
  }

  add(holder: Dictionary, key: string, value: string): TextEdit[] {
    const member = this.memberText(holder.form, this.spellingsOf(key)[0], value);
    if (holder.omitted && holder.last)
      return [{ ...insertion(holder.last.end, member), brackets: [", { ", " }"] }];
    return this.addItem(holder, member);
  }

  protected addItem({ start, last, form }: Dictionary, item: string): TextEdit[] {
    const padding = form === "object" || form === "flow" ? " " : "";
    if (!last) return [{ ...insertion(start + 1, item), brackets: [padding, padding] }];
    const indentation = this.indentationBefore(last.start);
    if (indentation === undefined) return [insertion(last.end, `, ${item}`)];
    const line = this.lineBreakAt(last.end) + indentation + item;
    const next = this.afterSpaces(last.end);
    const hasComma = this.text[next] === ",";
    const lineEnd = this.lineEndOf(next);
    const rest = this.text.slice(next + Number(hasComma), lineEnd).trim();
    const isComment = rest.startsWith(this.tree.language === "javascript" ? "//" : "#");
    if (!isComment && (rest !== "" || !hasComma)) return [insertion(last.end, `,${line}`)];
    return [...(hasComma ? [] : [insertion(last.end, ",")]), insertion(lineEnd, `${line},`)];
  }

  /** `_isFirst` says that no member before this one stays, which matters only where there are no brackets. */
  remove(holder: Dictionary, member: Member, _isFirst: boolean): TextEdit[] {
    if (this.tree.declarations.some(({ start }) => start > member.start && start < member.end)) {
      throw new Obstacle("Its value makes another resource.", member);
    }
    return [this.deletionOfItem(member, holder.entries[holder.entries.indexOf(member) - 1])];
  }

  /** Makes a value the only element of a list. */
  wrap(value: Expression): TextEdit[] {
    return surrounding(value, "[", "]");
  }

  /** Leaves the only element of a list in its place. */
  unwrap(list: List, item: Expression): TextEdit[] {
    const before = { start: list.start, end: item.start };
    const after = { start: item.end, end: list.end };
    const around = this.text.slice(list.start + 1, item.start) + this.text.slice(item.end, list.end - 1);
    if (["", ","].includes(around.trim())) return [replacement(before, ""), replacement(after, "")];
    if (this.tree.language === "yaml") throw new Obstacle("The list has a comment or an anchor in it.", list);
    // Parentheses keep the comments where they are, and the lines together.
    const comma = this.afterSpaces(item.end);
    return [
      { start: list.start, end: list.start + 1, text: "(" },
      ...(this.text[comma] === "," ? [{ start: comma, end: comma + 1, text: "" }] : []),
      { start: list.end - 1, end: list.end, text: ")" },
    ];
  }

  /** Turns a number into a string where it is used. Undefined if the language cannot. */
  stringify(value: Expression): TextEdit[] | undefined {
    return surrounding(value, this.isPython ? "str(" : "String(", ")");
  }
}
