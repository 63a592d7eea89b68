import type { StateFinding } from "./types";

interface Glob {
  text: string;
  whole: RegExp;
  /** Matches a path, or the start of one. */
  prefix: RegExp;
}

/** Picks findings by resource type, attribute path or URN, and remembers which globs were of use. */
export class Selection {
  private readonly only: Glob[];
  private readonly exclude: Glob[];
  private readonly matched = new Set<Glob>();

  constructor(only: readonly string[] = [], exclude: readonly string[] = []) {
    this.only = only.map(compileGlob);
    this.exclude = exclude.map(compileGlob);
  }

  get picksAll(): boolean {
    return this.only.length + this.exclude.length === 0;
  }

  picks(finding: StateFinding): boolean {
    const wanted = this.only.length === 0 || this.anyMatches(this.only, finding);
    return !this.anyMatches(this.exclude, finding) && wanted;
  }

  unmatched(): string[] {
    return [...this.only, ...this.exclude].filter((glob) => !this.matched.has(glob)).map(({ text }) => text);
  }

  private anyMatches(globs: Glob[], { type, urn, path, attribute }: StateFinding): boolean {
    let found = false;
    for (const glob of globs) {
      if (
        glob.whole.test(type) ||
        glob.whole.test(urn) ||
        glob.prefix.test(path) ||
        glob.prefix.test(attribute)
      ) {
        this.matched.add(glob);
        found = true;
      }
    }
    return found;
  }
}

/** Only `*` and `?` are special: tokens, URNs and paths are full of slashes, dots and brackets. */
function compileGlob(text: string): Glob {
  const source = text
    .replace(/[\\^$.+()[\]{}|/]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*");
  return { text, whole: new RegExp(`^${source}$`, "su"), prefix: new RegExp(`^${source}($|[.[])`, "su") };
}
