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

/** A sentence in which backticks mark code. */
export function prose(text: string): Content {
  return text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
