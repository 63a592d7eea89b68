const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
/** JSON.stringify escapes the first 32 control characters itself. Those left raw are its own line breaks. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Spells out, as JSON escapes, the characters that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

/** JSON that is safe to show in a terminal. It parses to the same value as that of `JSON.stringify`. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE_IN_JSON, escaped);
}
