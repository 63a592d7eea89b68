// What the reference docs and the package schema say of an attribute.

import { codeSpan, plainText } from "../base/markdown";
import { describeValue } from "../planning/builder/defaults";
import { isSensitive } from "../planning/secrets";
import { type Spec, UNKNOWABLE } from "../planning/spec";
import type { Described } from "../planning/types";

/** A program may leave out a required attribute that Check fills in. */
export function mustBeGiven({ schema }: Spec): boolean {
  return Boolean(schema.required && !schema.bridgeDefault);
}

export function describe(name: string, spec: Spec, markdown: boolean): string {
  const { schema, behaviour } = spec;
  const relation = (lead: string, siblings: readonly string[] = []) => {
    const others = siblings.filter((each) => each !== name).map((each) => (markdown ? codeSpan(each) : each));
    return others.length > 0 && { markdownDescription: `${lead} ${others.join(", ")}.` };
  };
  const parts: (Partial<Described> | false | undefined)[] = [
    { description: schema.description, markdownDescription: behaviour.markdownDescription },
    behaviour.bridgeDefault ?? (schema.bridgeDefault && { description: "The provider fills it in." }),
    defaultOf(spec),
    ...validatorsOf(spec),
    ...spec.modifiers,
    relation("Conflicts with", spec.conflicts),
    relation("Set exactly one of it and", spec.oneOf),
    relation("Also requires", behaviour.alsoRequires),
    relation("Set at least one of it and", behaviour.atLeastOneOf),
    relation("Secret whenever one of these is:", behaviour.secretFrom),
    schema.writeOnly
      ? { description: "Write-only: it never reaches the outputs." }
      : isSensitive(spec) && { description: "Secret." },
  ];
  return parts
    .map((part) => (part ? textOf(part, markdown) : ""))
    .filter(Boolean)
    .join(" ");
}

function validatorsOf({ behaviour, element }: Spec): Described[] {
  const inner = (element ? validatorsOf(element) : []).filter(({ description }) => description);
  const ofElements = inner.map(({ description }) => ({ description: `For each element: ${description}` }));
  return [...(behaviour.validators ?? []), ...ofElements];
}

/** Describes a default without revealing a secret one. */
function defaultOf(spec: Spec): Described | undefined {
  const given = spec.default;
  if (given === UNKNOWABLE) {
    return spec.schema.default === "func"
      ? { description: "The provider works out its default." }
      : undefined;
  }
  if (given?.value === undefined) return given;
  if (isSensitive(spec)) return { description: "It has a default." };
  return given.description ? given : describeValue(given.value);
}

/** Plain text stays plain in Markdown. */
export function textOf({ description, markdownDescription }: Partial<Described>, markdown: boolean): string {
  if (!markdown) return description ?? markdownDescription ?? "";
  return markdownDescription ?? plainText(description ?? "");
}
