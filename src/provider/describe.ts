// What the reference docs and the package schema say of an attribute.

import { codeSpan, plainText } from "../base/markdown";
import { describeValue } from "../planning/builder/defaults";
import { isSensitive } from "../planning/secrets";
import { type Node, UNKNOWABLE } from "../planning/node";
import type { Described } from "../planning/types";

/** A program may leave out a required attribute that Check fills in. */
export function mustBeGiven({ schema }: Node): boolean {
  return Boolean(schema.required && !schema.bridgeDefault);
}

export function describe(name: string, node: Node, markdown: boolean): string {
  const { schema, behaviour } = node;
  const names = (list: string[]) =>
    list
      .filter((each) => each !== name)
      .map((each) => (markdown ? codeSpan(each) : each))
      .join(", ");
  const parts: (Partial<Described> | false | undefined)[] = [
    { description: schema.description, markdownDescription: behaviour.markdownDescription },
    behaviour.bridgeDefault ?? (schema.bridgeDefault && { description: "The provider fills it in." }),
    defaultOf(node),
    ...node.modifiers,
    { markdownDescription: names(node.conflicts) && `Conflicts with ${names(node.conflicts)}.` },
    { markdownDescription: names(node.oneOf) && `Set exactly one of it and ${names(node.oneOf)}.` },
    schema.writeOnly
      ? { description: "Write-only: it never reaches the outputs." }
      : isSensitive(node) && { description: "Secret." },
  ];
  return parts
    .map((part) => (part ? textOf(part, markdown) : ""))
    .filter(Boolean)
    .join(" ");
}

/** A static default is in a schema file too. A secret one is not told. */
function defaultOf(node: Node): Described | undefined {
  const given = node.default;
  if (given === UNKNOWABLE) {
    return node.schema.default === "func"
      ? { description: "The provider works out its default." }
      : undefined;
  }
  if (given?.value === undefined) return given;
  if (isSensitive(node)) return { description: "It has a default." };
  return given.description ? given : describeValue(given.value);
}

/** Plain text stays plain in Markdown. */
export function textOf({ description, markdownDescription }: Partial<Described>, markdown: boolean): string {
  if (!markdown) return description ?? markdownDescription ?? "";
  return markdownDescription ?? plainText(description ?? "");
}
