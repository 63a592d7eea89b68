// Reads Pulumi YAML programs, and the files that configure a project and its stacks.

import { isAlias, isMap, isScalar, isSeq, type Pair, type ParsedNode, parseDocument } from "yaml";
import type { Dictionary, Expression, Member, Scalar, Span, Spread } from "./expressions";
import { anchored, isMember, literalAt, membersOf, Scope, textOf, unknownAt, valueAt } from "./expressions";
import { pathOfToken, typeKey } from "./sdk";
import { type Declaration, SyntaxProblem, type Tree } from "./tree";

export function readYaml(tree: Tree): void {
  const document = parseDocument(tree.text, { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new SyntaxProblem(error.message, error.pos[0]);
  tree.root = new YamlReader(tree).read(document.contents, 0);
  for (const { key, value } of membersOf(valueAt(tree.root, "variables")))
    tree.scope.declare(key).values.push(value);
  tree.link();
  tree.declarations = membersOf(valueAt(tree.root, "resources")).flatMap((each) => declarationOf(tree, each));
}

function declarationOf(tree: Tree, { start, end, key, value }: Member): Declaration[] {
  const resource = anchored(value);
  if (resource?.kind !== "dictionary") return [];
  const merged = resource.entries.flatMap((entry) => (isMember(entry) ? [] : [entry.spread]));
  const holderOf = (name: string): Expression | undefined =>
    [value, ...merged].find((each) => valueAt(each, name));
  const part = (name: string): Expression | undefined => {
    const holder = holderOf(name);
    // Through an anchor the part has several users, and going by way of the anchor's name records that.
    return holder === resource
      ? valueAt(holder, name)
      : holder && { kind: "access", start, end, object: value, name };
  };
  const token = textOf(anchored(valueAt(holderOf("type"), "type")));
  const typeExpression = part("type");
  if (token === undefined || !typeExpression) return [];
  const omitted: Dictionary = { ...resource, entries: [], omitted: { key: "properties" } };
  const inputs = part("properties") ?? (value === resource ? omitted : unknownAt(value));
  const name = part("name") ?? literalAt({ start, end }, key);
  const type = typeKey(pathOfToken(token));
  return [{ tree, start, end, type, typeExpression, name, inputs, options: part("options") }];
}

class YamlReader {
  /** A later anchor of the same name hides an earlier one, so each anchor opens a scope. */
  private anchors = new Scope();

  constructor(private readonly tree: Tree) {}

  /** `at` is where a value that is left out would be. */
  read(node: ParsedNode | null, at: number): Expression {
    if (!node) return literalAt({ start: at, end: at }, null);
    const span = { start: node.range[0], end: node.range[1] };
    if (isAlias(node)) return this.tree.name(span, `&${node.source}`, this.anchors);
    const value = this.content(node, span);
    if (!node.anchor) return value;
    this.anchors = new Scope(this.anchors);
    this.anchors.declare(`&${node.anchor}`).values.push(value);
    return this.tree.name(value, `&${node.anchor}`, this.anchors);
  }

  private content(node: ParsedNode, span: Span): Expression {
    if (isSeq<ParsedNode>(node)) {
      const items = node.items.map((item) => this.read(item, span.end));
      const end = node.flow ? span.end : (items.at(-1)?.end ?? span.end);
      return { kind: "list", start: span.start, end, items, form: node.flow ? "brackets" : "block" };
    }
    if (isMap<ParsedNode, ParsedNode | null>(node)) {
      const entries = node.items.flatMap((pair) => this.entries(pair));
      const [first, last] = [entries[0], entries.at(-1)];
      const whole = node.flow ? span : { start: span.start, end: last?.end ?? span.end };
      const key = first && isMember(first) && entries.length === 1 ? first.key : "";
      if (key === "secure" || key.toLowerCase().startsWith("fn::")) return unknownAt(whole);
      return { kind: "dictionary", ...whole, entries, form: node.flow ? "flow" : "block", last };
    }
    if (!isScalar(node)) return unknownAt(span);
    const end = span.start + this.tree.text.slice(span.start, span.end).trimEnd().length;
    const value = node.value as Scalar;
    const isInterpolated = typeof value === "string" && value.includes("${");
    return isInterpolated ? this.interpolation({ ...span, end }, value) : literalAt({ ...span, end }, value);
  }

  private entries({ key, value }: Pair<ParsedNode, ParsedNode | null>): (Member | Spread)[] {
    const [start, keyEnd] = key.range;
    const read = this.read(value, keyEnd);
    const span = { start, end: read.end };
    if (!isScalar(key)) return [{ ...span, spread: unknownAt(span) }];
    if (key.source === "<<")
      return (read.kind === "list" ? read.items : [read]).map((spread) => ({ ...span, spread }));
    return [{ ...span, key: key.source, keyStart: start + Number(key.type !== "PLAIN"), value: read }];
  }

  /** `${name.property}` alone is that value, and with other text it makes a string. */
  private interpolation(span: Span, text: string): Expression {
    const parts = text.split(/(?<!\$)\$\{([^}]*)\}/).map((part, index) => {
      if (index % 2 === 0) return part.replaceAll("$$", "$");
      const [root = "", ...keys] = part.split(".");
      const name: Expression = this.tree.name(span, root.split("[")[0] ?? "", this.tree.scope);
      if (part.includes("[")) return unknownAt(span);
      return keys.reduce<Expression>((object, key) => this.tree.access(span, object, key), name);
    });
    const [before, only, after] = parts;
    if (parts.length === 3 && before === "" && after === "" && typeof only === "object") return only;
    return { kind: "template", ...span, parts };
  }
}
