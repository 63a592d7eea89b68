// The file of `--accept`: hazards that someone has reviewed, each entry with its reason. docs/fix.md has the format.
// This loads the YAML parser, so only a run with that flag imports it.

import { isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseDocument } from "yaml";
import { DestaleError } from "../base/errors";
import { compileGlob, compilePathGlob } from "../base/glob";
import { didYouMean } from "../base/spelling";
import { readNamedFile } from "../files/named";
import { unwrap } from "../files/saved-form";
import { withoutIndexes } from "../pulumi/property-paths";
import { nameOfUrn } from "../pulumi/urn";

export interface Acceptable {
  urn: string;
  type: string;
  path: string;
  kind: string;
}

/** What an entry may ask of a hazard. Each is a glob. */
const SELECTORS = {
  urn: ({ urn }) => [urn],
  project: ({ urn }) => [urn.split("::")[1] ?? ""],
  stack: ({ urn }) => [urn.slice("urn:pulumi:".length, urn.indexOf("::"))],
  type: ({ type }) => [type],
  name: ({ urn }) => [nameOfUrn(urn)],
  path: ({ path }) => [path, withoutIndexes(path)],
  kind: ({ kind }) => [kind],
} satisfies Record<string, (hazard: Acceptable) => string[]>;

type SelectorName = keyof typeof SELECTORS;

const FIELDS = [...Object.keys(SELECTORS), "reason"];

export interface Acceptance {
  line: number;
  reason: string;
  selectors: Partial<Record<SelectorName, string>>;
}

export function readAcceptances(path: string, kinds: readonly string[]): Acceptance[] {
  return readNamedFile(path, "usage", (saved) => parse(new TextDecoder().decode(unwrap(saved).text), kinds));
}

/** Gives a function that finds the entries which accept a hazard. */
export function acceptingBy(entries: readonly Acceptance[]): (hazard: Acceptable) => Acceptance[] {
  const compiled = entries.map((entry) => {
    const tests = Object.entries(entry.selectors).map(([selector, glob]) => {
      const matches = (selector === "path" ? compilePathGlob : compileGlob)(glob);
      return (hazard: Acceptable): boolean => SELECTORS[selector as SelectorName](hazard).some(matches);
    });
    return { entry, tests };
  });
  return (hazard) =>
    compiled.filter(({ tests }) => tests.every((test) => test(hazard))).map(({ entry }) => entry);
}

function parse(text: string, kinds: readonly string[]): Acceptance[] {
  const lineCounter = new LineCounter();
  // Every value is text, so that a stack called `2024` or `true` needs no quotes.
  // YAML also ends a line at a carriage return alone, which the parser does not know.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    lineCounter,
    schema: "failsafe",
    prettyErrors: false,
  });
  const problem = (offset: number, cause: string): DestaleError => {
    const { line, col: column } = lineCounter.linePos(offset);
    return new DestaleError("usage", cause, { line, column });
  };
  const [error] = document.errors;
  const hint = error?.code === "BAD_ALIAS" ? ": put a value that begins with * in quotes" : "";
  if (error) throw problem(error.pos[0], error.message + hint);

  const fieldsOf = (node: ParsedNode | null, known: string[]): Map<string, ParsedNode | null> => {
    if (!isMap<ParsedNode, ParsedNode | null>(node))
      throw problem(node?.range[0] ?? 0, `expected the fields ${known.join(", ")}`);
    return new Map(
      node.items.map(({ key, value }) => {
        const name = isScalar(key) ? key.source : "";
        if (!known.includes(name))
          throw problem(key.range[0], `unknown field "${name}"${didYouMean(name, known)}`);
        return [name, value];
      }),
    );
  };

  const entryOf = (node: ParsedNode): Acceptance => {
    const [start] = node.range;
    const fields: Record<string, string> = {};
    for (const [name, written] of fieldsOf(node, FIELDS)) {
      const value = written && "resolve" in written ? written.resolve(document) : written;
      const at = written?.range[0] ?? start;
      const content = isScalar(value) ? String(value.value).trim() : "";
      if (content === "")
        throw problem(
          at,
          `"${name}" must be a text that is not empty. If it begins with * or [, put it in quotes`,
        );
      if (name === "kind" && !kinds.some(compileGlob(content))) {
        throw problem(
          at,
          `there is no kind "${content}"${didYouMean(content, kinds)}: the kinds are ${kinds.join(", ")}`,
        );
      }
      fields[name] = content;
    }
    const { reason, ...selectors } = fields;
    if (reason === undefined) throw problem(start, 'the entry has no "reason"');
    if (!(selectors.urn ?? selectors.type ?? selectors.name))
      throw problem(start, 'the entry needs a "type", a "name" or a "urn"');
    if (!(selectors.path ?? selectors.kind)) {
      throw problem(
        start,
        'the entry needs a "path" or a "kind", so that it does not accept hazards that come later',
      );
    }
    return { line: lineCounter.linePos(start).line, reason, selectors };
  };

  if (document.contents === null) return [];
  const top = fieldsOf(document.contents, ["format", "accept"]);
  const [format, list] = [top.get("format"), top.get("accept")];
  if (format && !(isScalar(format) && format.value === "1")) {
    throw problem(format.range[0], "this release of destale reads only format 1");
  }
  if (!list || (isScalar(list) && list.value === "")) return [];
  if (!isSeq<ParsedNode>(list)) throw problem(list.range[0], 'expected a list: begin each entry with "- "');
  return list.items.map(entryOf);
}
