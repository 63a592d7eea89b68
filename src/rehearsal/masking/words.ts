// The words that a message is compared with: those of a resource's own values, and those of its type's schema.

import { isRecord } from "../../base/objects";
import { holds, isSecret, RESERVED_KEYS, SIGNATURE_KEY } from "../../pulumi/special-values";
import { resolveResource } from "../../schema/resolve";
import type { Attributes, PulumiType } from "../../schema/types";

/** States from before Pulumi had secrets hold these in plain text. */
const SECRET_NAME = /(password|secret|token|(private|access|secret|api)key|credentials?)$/i;

export const WORDS = /[\p{L}\p{N}_]+(?:['-][\p{L}\p{N}_]+)*/gu;

/** In lower case and without underscores, so that Terraform's name for an attribute equals Pulumi's. */
export function folded(word: string): string {
  return word.toLowerCase().replaceAll("_", "");
}

export function wordsOf(text: string): string[] {
  return text.match(WORDS)?.map(folded) ?? [];
}

export function holdsSecret(values: unknown): boolean {
  const hasSecretMember = (value: unknown): boolean =>
    isRecord(value) && Object.entries(value).some(([key, member]) => isSecretByName(key, member));
  return holds(values, (value) => isSecret(value) || hasSecretMember(value));
}

class Echoes {
  readonly words = new Set<string>();
  /** Each value that is one word, and each two words that follow one another in a value. */
  private readonly phrases = new Set<string>();
  private joined = "";

  add(value: string): void {
    const words = wordsOf(value);
    words.forEach((word, at) => {
      this.words.add(word);
      if (at > 0 || words.length === 1) this.phrases.add(at > 0 ? `${words[at - 1]} ${word}` : word);
    });
    this.joined += ` ${words.join(" ")}`;
  }

  /** The word is a whole value, or stands beside its neighbour in one. */
  quotes(word: string, before = "", after = ""): boolean {
    return [word, `${before} ${word}`, `${word} ${after}`].some((phrase) => this.phrases.has(phrase));
  }

  /** Providers cut values short, split them, and join them to other words. */
  mayHold(word: string): boolean {
    return word
      .split("-")
      .some((part) => this.words.has(part) || (part.length >= 3 && this.joined.includes(part)));
  }
}

export function echoesOf(values: unknown): { plain: Echoes; secret: Echoes } {
  const [plain, secret] = [new Echoes(), new Echoes()];
  const visit = (value: unknown, echoes: Echoes): void => {
    if (isSecret(value)) visit(value.value, secret);
    else if (Array.isArray(value)) for (const element of value) visit(element, echoes);
    else if (isRecord(value)) {
      for (const [key, member] of Object.entries(value)) {
        if (key === SIGNATURE_KEY || RESERVED_KEYS.has(key)) continue;
        if (echoes === secret) secret.add(key);
        visit(member, isSecretByName(key, member) ? secret : echoes);
      }
    } else if (typeof value === "string" || typeof value === "number") echoes.add(String(value));
    else if (typeof value === "boolean" && echoes === secret) secret.add(String(value));
  };
  visit(values, plain);
  return { plain, secret };
}

function isSecretByName(key: string, value: unknown): boolean {
  return typeof value === "string" && value !== "" && SECRET_NAME.test(key);
}

/** What a schema says of one resource type, which is no secret. */
export interface SchemaWords {
  /** Of the type and its attributes at any depth, folded. */
  names: Set<string>;
  /** The words of its allowed values and defaults, in their own case. */
  values: Set<string>;
}

export function schemaWordsOf(attributes: Attributes, type: PulumiType | undefined): SchemaWords {
  const words: SchemaWords = { names: new Set(), values: new Set() };
  const addValue = (value: unknown): void => {
    if (typeof value !== "string" && typeof value !== "number") return;
    for (const word of String(value).match(WORDS) ?? []) words.values.add(word);
  };
  const visit = (block: Attributes): void => {
    for (const [name, { schema, terraformName }] of resolveResource(block, false).attributes) {
      words.names.add(folded(name)).add(folded(terraformName));
      if (typeof schema.default === "object") addValue(schema.default.value);
      if (schema.attributes) visit(schema.attributes);
    }
  };
  visit(attributes);
  const { inputs, outputs, objects = {}, allowedValues = {}, renamedInputs = {} } = type ?? {};
  for (const properties of [inputs, outputs, renamedInputs, ...Object.values(objects)])
    for (const name of Object.keys(properties ?? {}).flatMap(wordsOf)) words.names.add(name);
  for (const { oneOf = [], min, max } of Object.values(allowedValues)) [...oneOf, min, max].forEach(addValue);
  return words;
}
