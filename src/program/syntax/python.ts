// Reads Python.

import { parser } from "@lezer/python";
import type { Call, Expression, Member, Span, Spread, Template } from "./expressions";
import { isMember, lastNameOf, literalAt, Scope, sumOf, textOf, unknownAt, valueAt } from "./expressions";
import { resourceTypeOf } from "./sdk";
import { type Declaration, SyntaxProblem, type Tree } from "./tree";

type PythonNode = ReturnType<typeof parser.parse>["topNode"];
/** The parser gives a node's children as one flat row, punctuation included. A group is a run of them. */
type NodeRun = [PythonNode, ...PythonNode[]];

const ARITHMETIC = ["-", "*", "//", "**"];
/** The arguments of a resource's class that are not its inputs. */
const NOT_INPUTS = ["resource_name", "args", "opts"];

export function readPython(tree: Tree): void {
  const parsed = parser.parse(tree.text);
  parsed.iterate({
    enter({ type, from }) {
      if (type.isError) throw new SyntaxProblem("invalid syntax", from);
    },
  });
  new PythonReader(tree).read(parsed.topNode, tree.scope);
  tree.link();
  tree.declarations = tree.calls
    .flatMap((call) => declarationOf(tree, call))
    .sort((a, b) => a.start - b.start);
}

/** A class takes `(name, opts, **inputs)`, or `(name, args, opts)`. */
function declarationOf(tree: Tree, { start, end, callee, positional, keywords }: Call): Declaration[] {
  const type = resourceTypeOf(callee);
  if (!type || !keywords) return [];
  const [name = valueAt(keywords, "resource_name") ?? unknownAt(keywords), second, third] = positional;
  const hasInputs = keywords.entries.some((entry) => !isMember(entry) || !NOT_INPUTS.includes(entry.key));
  const isOptions = hasInputs || (second?.kind === "call" && lastNameOf(second.callee) === "ResourceOptions");
  const isUnpacked = name.kind === "element" && !hasInputs;
  const inputs =
    valueAt(keywords, "args") ??
    (isOptions ? undefined : second) ??
    (isUnpacked ? unknownAt(name) : keywords);
  const options = valueAt(keywords, "opts") ?? (isOptions ? second : third);
  return [{ tree, start, end, type, typeExpression: callee, name, inputs, options }];
}

function spanOf(first: PythonNode, last: PythonNode = first): Span {
  return { start: first.from, end: last.to };
}

function childrenOf(node: PythonNode): PythonNode[] {
  const children: PythonNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") children.push(child);
  }
  return children;
}

function split(nodes: PythonNode[], separator: string): NodeRun[] {
  const groups: PythonNode[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) groups.push([]);
    else groups.at(-1)?.push(node);
  }
  return groups.filter((group): group is NodeRun => group.length > 0);
}

/** What the commas separate between a node's brackets. */
function itemsOf(node: PythonNode): NodeRun[] {
  return split(childrenOf(node).slice(1, -1), ",");
}

class PythonReader {
  /** The class that is being read, and the scope around it, which is the one that its methods see. */
  private enclosing: { name: string; parent: Expression | undefined; body: Scope } | undefined;

  constructor(private readonly tree: Tree) {}

  private source(node?: PythonNode | null): string {
    return node ? this.tree.text.slice(node.from, node.to) : "";
  }

  read(node: PythonNode, scope: Scope): Expression {
    const span = spanOf(node);
    const children = childrenOf(node);
    const [first, second, third] = children;
    switch (node.name) {
      case "String":
        return this.string(node);
      case "FormatString":
        return this.formatString(node, scope);
      case "ContinuedString":
        return { kind: "template", ...span, parts: this.readAll(children, scope) };
      case "Number":
        return this.number(node);
      case "Boolean":
        return literalAt(span, this.source(node) === "True");
      case "None":
        return literalAt(span, null);
      case "VariableName":
        return this.tree.name(span, this.source(node), scope);
      case "ParenthesizedExpression":
        if (second && children.length === 3) return this.read(second, scope);
        break;
      case "ArrayExpression":
      case "TupleExpression": {
        const items = itemsOf(node).map((item) => this.item(item, scope));
        return { kind: "list", ...span, items, form: "brackets" };
      }
      case "ArrayComprehensionExpression":
        return { kind: "list", ...span, items: [this.comprehension(children, scope)], form: "generated" };
      case "ComprehensionExpression":
      case "DictionaryComprehensionExpression":
      case "SetComprehensionExpression":
        this.comprehension(children, scope);
        return unknownAt(span);
      case "DictionaryExpression": {
        const entries = itemsOf(node).map((item) => this.entry(item, scope));
        return this.tree.dictionary(span, entries, "quoted");
      }
      case "MemberExpression": {
        if (!first || !second) break;
        const object = this.read(first, scope);
        if (third?.name === "PropertyName") return this.tree.access(span, object, this.source(third));
        const [index, ...others] = this.readAll(childrenOf(second).slice(1, -1), scope);
        return index && others.length === 0 ? this.tree.subscript(span, object, index) : unknownAt(span);
      }
      case "CallExpression":
        if (first && second) return this.call(span, first, second, scope);
        break;
      case "ConditionalExpression": {
        const options = this.readAll(children, scope).filter((_, at) => at % 4 === 0);
        return { kind: "choice", ...span, options };
      }
      case "BinaryExpression":
        if (!first || !third || children.length > 3) break;
        return this.binary(span, this.read(first, scope), this.source(second), this.read(third, scope));
      case "UnaryExpression":
        if (this.source(first) === "-" && second?.name === "Number") return this.number(node);
        break;
    }
    this.statement(node, children, scope);
    return unknownAt(span);
  }

  private readAll(nodes: PythonNode[], scope: Scope): Expression[] {
    return nodes.map((node) => this.read(node, scope));
  }

  /** Anything whose value is not followed. It may still declare variables, or use them. */
  private statement(node: PythonNode, children: PythonNode[], scope: Scope): void {
    switch (node.name) {
      case "ImportStatement":
        return this.imports(node, children, scope);
      case "AssignStatement":
        return this.assignment(children, scope);
      case "UpdateStatement":
      case "NamedExpression":
      case "DeleteStatement":
        for (const target of node.name === "DeleteStatement" ? children : children.slice(0, 1)) {
          this.bind([target], unknownAt(spanOf(node)), scope);
        }
        break;
      case "ScopeStatement":
        for (const name of node.getChildren("VariableName").map((child) => this.source(child))) {
          if (scope.parent) scope.bindings.set(name, scope.parent.find(name) ?? scope.parent.declare(name));
        }
        return;
      case "ForStatement":
        this.readAll(this.loop(children, scope), scope);
        return;
      case "WithStatement":
        for (const [at, child] of children.entries()) {
          if (children[at - 1]?.name === "as") this.bind([child], unknownAt(spanOf(child)), scope);
        }
        break;
      case "FunctionDefinition":
      case "LambdaExpression":
        return this.callable(node, children, scope);
      case "ClassDefinition": {
        const outer = this.enclosing;
        const name = this.source(node.getChild("VariableName"));
        const bases = node.getChild("ArgList");
        scope.declare(name);
        const parent = bases ? itemsOf(bases).map((base) => this.item(base, scope))[0] : undefined;
        this.enclosing = { name, parent, body: new Scope(scope) };
        this.readAll(node.getChildren("Body"), this.enclosing.body);
        this.enclosing = outer;
        return;
      }
    }
    this.readAll(children, scope);
  }

  /** Where a string's own characters lie, between its prefix and quotes. */
  private contentOf(node: PythonNode): Span {
    const source = this.source(node);
    const quote = source.at(-1) ?? "";
    const opening = source.indexOf(quote);
    const width = source.startsWith(quote.repeat(3), opening) ? 3 : 1;
    if (width === 1) this.tree.quote ??= quote;
    return { start: node.from + opening + width, end: node.to - width };
  }

  private string(node: PythonNode): Expression {
    const { start, end } = this.contentOf(node);
    const value = this.tree.text.slice(start, end);
    // No name or allowed value needs an escape, so escapes are not decoded.
    return value.includes("\\") ? unknownAt(spanOf(node), "string") : literalAt(spanOf(node), value);
  }

  private formatString(node: PythonNode, scope: Scope): Template {
    const content = this.contentOf(node);
    const parts: Template["parts"] = [];
    let from = content.start;
    for (const replacement of node.getChildren("FormatReplacement")) {
      const [value, ...formatting] = this.readAll(childrenOf(replacement).slice(1, -1), scope);
      parts.push(this.tree.text.slice(from, replacement.from));
      parts.push(value && formatting.length === 0 ? value : unknownAt(spanOf(replacement)));
      from = replacement.to;
    }
    return { kind: "template", ...spanOf(node), parts: [...parts, this.tree.text.slice(from, content.end)] };
  }

  private number(node: PythonNode): Expression {
    const value = Number(this.source(node).replaceAll("_", ""));
    return Number.isNaN(value) ? unknownAt(spanOf(node)) : literalAt(spanOf(node), value);
  }

  private binary(span: Span, left: Expression, operator: string, right: Expression): Expression {
    if (operator === "+") return sumOf(span, left, right);
    if (operator === "or") return { kind: "choice", ...span, options: [left, right] };
    const format = textOf(left);
    if (format !== undefined)
      return operator === "%" ? formatted(span, format, /%(?:\(\w+\))?[\d.-]*\w/) : unknownAt(span);
    return unknownAt(span, ARITHMETIC.includes(operator) ? "number" : undefined);
  }

  /** An element of a list, or a positional argument. */
  private item(nodes: NodeRun, scope: Scope): Expression {
    const span = spanOf(nodes[0], nodes.at(-1));
    if (nodes.some(({ name }) => name === "for")) {
      this.comprehension([nodes[0], ...nodes], scope);
      return unknownAt(span);
    }
    const [first, second] = this.readAll(nodes, scope);
    if (nodes[0].name === "*" && second) return { kind: "element", ...span, list: second };
    return first && !second ? first : unknownAt(span);
  }

  /** `"key": value`, `key=value` or `**others`. */
  private entry([first, second, third]: NodeRun, scope: Scope): Member | Spread {
    const span = spanOf(first, third ?? second);
    if (!third) return { ...span, spread: second ? this.read(second, scope) : unknownAt(span) };
    const value = this.read(third, scope);
    if (second?.name === "AssignOp") return { ...span, key: this.source(first), keyStart: first.from, value };
    const key = textOf(this.read(first, scope));
    if (key === undefined || first.name !== "String") return { ...span, spread: unknownAt(span) };
    return { ...span, key, keyStart: this.contentOf(first).start, value };
  }

  private call(span: Span, called: PythonNode, list: PythonNode, scope: Scope): Expression {
    const parent = this.source(called) === "super().__init__" ? this.enclosing?.parent : undefined;
    const callee = parent ?? this.read(called, scope);
    const positional: Expression[] = [];
    const keywords = this.tree.dictionary(spanOf(list), [], "keywords");
    for (const item of itemsOf(list)) {
      const isKeyword = item[0].name === "**" || item[1]?.name === "AssignOp";
      if (isKeyword) keywords.entries.push(this.entry(item, scope));
      else positional.push(this.item(item, scope));
      keywords.last = spanOf(item[0], item.at(-1));
    }
    const format = callee.kind === "access" && callee.name === "format" ? textOf(callee.object) : undefined;
    if (format !== undefined) return formatted(span, format, /\{[^}]*\}/);
    return this.tree.call(span, callee, positional, keywords);
  }

  /** Declares the variables of the first `for` among these nodes, and gives the nodes after its list. */
  private loop(nodes: PythonNode[], scope: Scope): PythonNode[] {
    const start = nodes.findIndex(({ name }) => name === "for");
    const end = nodes.findIndex(({ name }) => name === "in");
    const list = nodes[end + 1];
    if (list) {
      const value: Expression = { kind: "element", ...spanOf(list), list: this.read(list, scope) };
      this.bind(nodes.slice(start + 1, end), nodes[end + 2]?.name === "," ? unknownAt(value) : value, scope);
    }
    return nodes.slice(end + 2);
  }

  /** Gives the expression that a comprehension makes its elements with. The first node is its bracket. */
  private comprehension(nodes: PythonNode[], outer: Scope): Expression {
    const scope = new Scope(outer);
    const clauses = nodes.findIndex(({ name }) => name === "for");
    let rest = nodes.slice(clauses);
    while (rest[0]) {
      if (rest[0].name === "for") rest = this.loop(rest, scope);
      else this.readAll(rest.splice(0, 1), scope);
    }
    return this.readAll(nodes.slice(1, clauses), scope)[0] ?? unknownAt({ start: 0, end: 0 });
  }

  private assignment(nodes: PythonNode[], scope: Scope): void {
    const sides = split(nodes, "AssignOp");
    const right = sides.length > 1 ? sides.pop() : undefined;
    const value = right && this.item(right, scope);
    for (const side of sides) {
      const type = side.find(({ name }) => name === "TypeDef");
      const first = this.tree.names.length;
      if (type) this.read(type, scope);
      const annotation = this.tree.names.slice(first);
      const targets = side.filter((node) => node !== type);
      if (value) this.bind(targets, value, scope);
      if (type && side[0].name === "VariableName")
        scope.declare(this.source(side[0])).annotation = annotation;
    }
  }

  /** Gives a value to a target. Several targets take it apart, and each part is unknown. */
  private bind(targets: PythonNode[], whole: Expression, scope: Scope): void {
    const value = targets.length === 1 ? whole : unknownAt(whole);
    for (const target of targets) {
      if (target.name === "VariableName") scope.declare(this.source(target)).values.push(value);
      else if (target.name === "MemberExpression") this.tree.assign(this.read(target, scope));
      else if (target.firstChild) this.bind(childrenOf(target), unknownAt(whole), scope);
    }
  }

  private callable(node: PythonNode, children: PythonNode[], outer: Scope): void {
    const isMethod = outer === this.enclosing?.body;
    const scope = new Scope(isMethod ? outer.parent : outer);
    const isLambda = node.name === "LambdaExpression";
    const own = isLambda ? "" : this.source(node.getChild("VariableName"));
    if (own) outer.declare(own);
    const callable = isMethod && own === "__init__" ? (this.enclosing?.name ?? own) : own;
    const at = children.findIndex(({ name }) => name === "ParamList");
    const list = children[at];
    const parameters = !list ? [] : isLambda ? split(childrenOf(list), ",") : itemsOf(list);
    for (const [index, nodes] of parameters.entries()) {
      const variable = nodes.find(({ name }) => name === "VariableName");
      if (!variable) continue;
      const name = this.source(variable);
      const binding = scope.declare(name);
      binding.values.push(unknownAt(spanOf(variable)));
      if (callable) binding.parameter = { callable, index: index - Number(isMethod), name };
      for (const other of nodes) if (other !== variable) this.read(other, outer);
    }
    this.readAll(children.slice(at + 1), scope);
  }

  private imports(node: PythonNode, children: PythonNode[], scope: Scope): void {
    const dotted = (nodes: PythonNode[]): string => nodes.map((each) => this.source(each)).join("");
    const keyword = children.findIndex(({ name }) => name === "import");
    const from = keyword > 0 ? dotted(children.slice(1, keyword)) : undefined;
    const listed = children.slice(keyword + 1).filter(({ name }) => name !== "(" && name !== ")");
    const specifiers = split(listed, ",").map((item) => {
      const [path = item, alias] = split(item, "as");
      // `import a.b` declares `a`, and `import a.b as c` declares the module `a.b`.
      const local = this.source((alias ?? path)[0]);
      scope.declare(local).loadsModule ||= !alias && path.length > 1;
      const module = from ?? (alias ? dotted(path) : local);
      return { ...spanOf(item[0], item.at(-1)), local, module, member: from && dotted(path) };
    });
    this.tree.imports({ ...spanOf(node), form: "python", specifiers }, scope);
  }
}

/** A string with placeholders, of which the rest is known. */
function formatted(span: Span, format: string, placeholder: RegExp): Template {
  const parts = format.split(placeholder).flatMap((part) => [unknownAt(span), part]);
  return { kind: "template", ...span, parts: parts.slice(1) };
}
