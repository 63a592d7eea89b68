// HTML in which text stays text: whatever goes into a template is escaped unless it is markup already.

import { printable } from "../../base/printable";

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((all, part, index) => all + render(contents[index - 1]) + part));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(render).join("");
  return printable(String(content)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Splits a sentence so that every second part is code: what backticks mark, and flags. The page's script gets its source too. */
export function partsOf(sentence: string): string[] {
  return sentence
    .split(/(`[^`]+`|(?<!\S)--[a-z][a-z-]*)/)
    .map((part, index) => (index % 2 ? part.replaceAll("`", "") : part));
}

export function prose(sentence: string): Content {
  return partsOf(sentence).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
