import { compileGlob, compilePathGlob, type Glob } from "../base/glob";
import type { StateFinding } from "./types";

type Selectable = Pick<StateFinding, "type" | "urn" | "path" | "attribute">;

interface Selector {
  text: string;
  whole: Glob;
  path: Glob;
}

/** Picks findings by resource type, attribute path or URN, and remembers which globs were of use. */
export class Selection {
  private readonly only: Selector[];
  private readonly exclude: Selector[];
  private readonly matched = new Set<Selector>();

  constructor(only: readonly string[] = [], exclude: readonly string[] = []) {
    this.only = only.map(selectorOf);
    this.exclude = exclude.map(selectorOf);
  }

  get picksAll(): boolean {
    return this.only.length + this.exclude.length === 0;
  }

  picks(finding: Selectable): boolean {
    const wanted = this.only.length === 0 || this.anyMatches(this.only, finding);
    return !this.anyMatches(this.exclude, finding) && wanted;
  }

  unmatched(): string[] {
    return [...this.only, ...this.exclude].filter((glob) => !this.matched.has(glob)).map(({ text }) => text);
  }

  private anyMatches(globs: Selector[], { type, urn, path, attribute }: Selectable): boolean {
    let found = false;
    for (const glob of globs) {
      if (glob.whole(type) || glob.whole(urn) || glob.path(path) || glob.path(attribute)) {
        this.matched.add(glob);
        found = true;
      }
    }
    return found;
  }
}

function selectorOf(text: string): Selector {
  return { text, whole: compileGlob(text), path: compilePathGlob(text) };
}
