import type { Span } from "../syntax/expressions";

/** Puts `text` in the place of a span. */
export interface TextEdit extends Span {
  text: string;
  /** Insertions at one place that have the same brackets share them, with commas between. */
  brackets?: [open: string, close: string];
  /** Of the insertions at one place, those that belong more deeply come first. */
  depth?: number;
}

export function insertion(at: number, text: string): TextEdit {
  return { start: at, end: at, text };
}

/** Puts text around a value. It lies closer to the value than anything else that is inserted there. */
export function surrounding({ start, end }: Span, open: string, close: string): TextEdit[] {
  return [
    { ...insertion(start, open), depth: -1 },
    { ...insertion(end, close), depth: Number.MAX_SAFE_INTEGER },
  ];
}

export function replacement({ start, end }: Span, text: string): TextEdit {
  return { start, end, text };
}

export function identityOf({ start, end, text, depth }: TextEdit): string {
  return `${start} ${end} ${depth} ${text}`;
}

/** Equal edits count as one, insertions at one place keep their order, and deletions may overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const distinct = [...new Map(edits.map((edit) => [identityOf(edit), edit])).values()];
  let result = "";
  let at = 0;
  distinct.sort((a, b) => a.start - b.start || a.end - b.end || (b.depth ?? 0) - (a.depth ?? 0));
  for (const [index, edit] of distinct.entries()) {
    const [open = "", close = ""] = edit.brackets ?? [];
    const joins = (other: TextEdit | undefined): boolean =>
      other?.start === edit.start && other.brackets?.[0] === open;
    result += text.slice(at, Math.max(at, edit.start));
    result +=
      (joins(distinct[index - 1]) ? ", " : open) + edit.text + (joins(distinct[index + 1]) ? "" : close);
    at = Math.max(at, edit.end);
  }
  return result + text.slice(at);
}

/** The lines, indentation and commas of a text, which an edit must fit into. */
export class TextLayout {
  constructor(readonly text: string) {}

  lineStartOf(at: number): number {
    return at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1;
  }

  /** Where the line's own characters end, before its line break. */
  lineEndOf(at: number): number {
    const feed = this.text.indexOf("\n", at);
    if (feed < 0) return this.text.length;
    return this.text[feed - 1] === "\r" && feed > at ? feed - 1 : feed;
  }

  /** The line break of the line at an offset, or for a last line that has none, of the line before. */
  lineBreakAt(at: number): string {
    const next = this.text.indexOf("\n", at);
    return this.text[(next < 0 ? this.text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  }

  /** The indentation before an offset. Undefined if something else is before it on its line. */
  indentationBefore(at: number): string | undefined {
    const before = this.text.slice(this.lineStartOf(at), at);
    return before.trim() === "" ? before : undefined;
  }

  afterSpaces(at: number): number {
    while (this.text[at] === " " || this.text[at] === "\t") at++;
    return at;
  }

  /** Deletes a span, and its lines too if nothing else is on them. */
  deletionOfLines({ start, end }: Span): TextEdit {
    const after = this.afterSpaces(end);
    if (after !== this.lineEndOf(end) || this.indentationBefore(start) === undefined)
      return { start, end: after, text: "" };
    const feed = this.text.indexOf("\n", after);
    return { start: this.lineStartOf(start), end: feed < 0 ? this.text.length : feed + 1, text: "" };
  }

  /** Deletes one of several items that commas separate. `previous` is the item before it. */
  deletionOfItem(item: Span, previous?: Span): TextEdit {
    const after = this.afterSpaces(item.end);
    if (this.text[after] === ",") return this.deletionOfLines({ start: item.start, end: after + 1 });
    const isAdjacent = previous && this.text.slice(previous.end, item.start).trim() === ",";
    if (isAdjacent && this.indentationBefore(item.start) === undefined)
      return { start: previous.end, end: item.end, text: "" };
    return this.deletionOfLines(item);
  }
}
