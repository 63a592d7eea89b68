// Plugins quote values in their errors, in any encoding, and no report may hold one. A search for a secret's
// encodings could never be whole. So once a plugin has been sent any secret, its messages show only the words
// that are known to come from the schema or from a fixed vocabulary.

import { COMMON_WORDS } from "../../planning/common-words";
import { valueAt } from "../../pulumi/listed-defaults";
import { formatPath, parsePath, type Step } from "../../pulumi/property-paths";
import type { Struct } from "../../pulumi/protocol/struct";
import { isSecret } from "../../pulumi/special-values";
import type { Resource } from "../state/resources";
import { echoesOf, folded, holdsSecret, type SchemaWords, WORDS, wordsOf } from "./words";

const MASK = "[value]";
const MAX_READ = 4000;
const MAX_SHOWN = 600;

/** A piece is shown or hidden as a whole. It is a quotation, or else a run without spaces. */
const PIECES = /"(?:[^"\\]|\\.)*(?:"|$)|`[^`]*`|(?<![\p{L}\p{N}])'[^']*'(?![\p{L}\p{N}])|[^\s"`]+/gu;
/** The quotes, brackets and stops at a piece's ends, which stay. */
const EDGES = /^(["'`]|[[({]{0,2})(.*?)(["'`]|[\])}]{0,2}[,.:;]?)$/;
const PLAIN_PUNCTUATION = /^[\s[\](){}<>,.:;*/=?+-]*$/;
const SHORT_INDEX = /(?<=\p{L}\w*)(?:\[\d{1,3}\]|\.\d{1,3}(?=\.\p{L}))/gu;
const LISTS_OF_ALLOWED_VALUES = /one of:? \[[^\]]*]/g;

export class Mask {
  private readonly echoes: ReturnType<typeof echoesOf>;
  private readonly topLevelNames: Set<string>;

  constructor(
    private readonly resource: Resource,
    settings: Struct | undefined,
    private readonly schema: SchemaWords,
  ) {
    const { id, inputs, outputs } = resource;
    this.echoes = echoesOf([id, inputs, outputs, settings]);
    this.topLevelNames = new Set(Object.keys({ ...inputs, ...outputs }).map(folded));
  }

  /** One line. Where it can hold no secret, it is enough to hide the resource's own values. */
  message(said: string, mayHoldSecret: boolean): string {
    const { urn, type } = this.resource;
    const text = said
      .replaceAll(urn, "the resource")
      .replaceAll(type, "this type")
      .replace(/\d+ errors? occurred:\s*\*?/g, "")
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, MAX_READ);
    const lists = mayHoldSecret ? [] : [...text.matchAll(LISTS_OF_ALLOWED_VALUES)];
    const pieces = text.match(PIECES) ?? [];
    let count = 0;
    const shown = text
      .replace(PIECES, (piece, at: number) => {
        const [before = "", after = ""] = [pieces[count - 1], pieces[++count]];
        if (lists.some(({ 0: list, index }) => at >= index && at < index + list.length)) return piece;
        const [, opening = "", core = "", closing = ""] = EDGES.exec(piece) ?? [];
        const neighbours = [wordsOf(before).at(-1), wordsOf(after)[0]] as const;
        const isShown = this.shows(core, /["'`]/.test(opening), neighbours, mayHoldSecret);
        return isShown ? piece : opening + MASK + closing;
      })
      .replace(/\[value]([,.:;]? ?\[value])+/g, MASK);
    return shown.length > MAX_SHOWN ? `${shown.slice(0, MAX_SHOWN)}…` : shown;
  }

  /** An HTTP request as a pattern, with `*` for each part that is hidden. */
  request(request: string, mayHoldSecret: boolean): string {
    return request
      .replace(/[^ /]+/g, (part) =>
        this.shows(part, false, [undefined, undefined], mayHoldSecret) ? part : "*",
      )
      .slice(0, MAX_SHOWN);
  }

  /** Sorted. In a resource that holds a secret, each stops at a secret, and before a key that is not the schema's. */
  paths(paths: readonly string[]): string[] {
    const { inputs, outputs } = this.resource;
    const mayHoldSecret = holdsSecret([inputs, outputs]);
    const isKnown = (step: Step, depth: number): boolean => {
      if (typeof step === "number") return step < 1000;
      const name = folded(step);
      return (
        !this.echoes.secret.quotes(name) && (this.isName(name) || (depth === 0 && COMMON_WORDS.has(name)))
      );
    };
    const cut = paths.map((path) => {
      const steps = parsePath(path);
      const isInSecret = (depth: number): boolean =>
        [inputs, outputs].some((values) =>
          isSecret((valueAt(values, steps.slice(0, depth - 1)) as Struct | null)?.[steps[depth - 1] ?? ""]),
        );
      const end = steps.findIndex((step, depth) => !isKnown(step, depth) || (depth > 0 && isInSecret(depth)));
      return formatPath(mayHoldSecret && end >= 0 ? steps.slice(0, end) : steps) || MASK;
    });
    return [...new Set(cut)].sort();
  }

  private shows(
    text: string,
    isQuoted: boolean,
    [before, after]: readonly [string | undefined, string | undefined],
    mayHoldSecret: boolean,
  ): boolean {
    const { plain, secret } = this.echoes;
    const bare = text.replace(SHORT_INDEX, "");
    const words = bare.match(WORDS) ?? [];
    const isPunctuation = words.length === 0 && bare.length > (isQuoted ? 0 : 4);
    if (mayHoldSecret && (isPunctuation || !PLAIN_PUNCTUATION.test(bare.replace(WORDS, "")))) return false;
    const names = words.map(folded);
    return words.every((word, at) => {
      const [name, neighbours] = [folded(word), [names[at - 1] ?? before, names[at + 1] ?? after]];
      if (secret.quotes(name, ...neighbours)) return false;
      if (this.isName(name) || this.schema.values.has(word)) return true;
      if (plain.quotes(name, ...neighbours)) return false;
      if (!COMMON_WORDS.has(name)) return !mayHoldSecret && !plain.mayHold(name) && !secret.mayHold(name);
      if (!isQuoted) return true;
      // What stands in quotes is a name or a value, and a value may be made of common words.
      return !secret.words.has(name) && !plain.words.has(name) && !(mayHoldSecret && words.length > 1);
    });
  }

  private isName(name: string): boolean {
    return this.schema.names.has(name) || this.topLevelNames.has(name);
  }
}
