// Globs in which only `*` and `?` are special: tokens, URNs and paths are full of slashes, dots and brackets.

export type Glob = (text: string) => boolean;

/** Matches a whole text. */
export function compileGlob(glob: string): Glob {
  return compile(glob, "$");
}

/** Matches a property path, or one that holds it: `rules` matches `rules[0].port`. */
export function compilePathGlob(glob: string): Glob {
  return compile(glob, "(?:$|[.[])");
}

/**
 * The first place where a piece between two stars fits leaves the most room for the rest, so nothing is
 * tried twice and the time is linear in the text. One expression with `.*` in it would backtrack.
 */
function compile(glob: string, end: string): Glob {
  const pieces = glob.split(/\*+/).map((piece, index, { length }) => {
    const source = piece.replace(/[\\^$.+()[\]{}|/]/g, "\\$&").replaceAll("?", ".");
    return new RegExp(index === length - 1 ? source + end : source, index === 0 ? "suy" : "sug");
  });
  return (text) => {
    let at = 0;
    for (const piece of pieces) {
      piece.lastIndex = at;
      if (!piece.test(text)) return false;
      at = piece.lastIndex;
    }
    return true;
  };
}
