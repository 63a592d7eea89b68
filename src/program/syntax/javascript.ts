// Reads TypeScript and JavaScript.

import { parse, type ParserPlugin } from "@babel/parser";
import type * as Babel from "@babel/types";
import { isRecord } from "../../base/objects";
import type { Binding, Call, Dictionary, Expression, Member, Span, Specifier, Spread } from "./expressions";
import { literalAt, Scope, sumOf, unknownAt } from "./expressions";
import { resourceTypeOf } from "./sdk";
import { type Declaration, SyntaxProblem, type Tree } from "./tree";

type Node = Babel.Node;

/** Methods that call a function with each element of a list. */
const ITERATING = ["map", "flatMap", "forEach"];
const ARITHMETIC = ["-", "*", "/", "%", "**"];
const SCOPED = ["BlockStatement", "ForStatement", "ForInStatement", "SwitchStatement", "TSModuleBlock"];

export function readJavaScript(tree: Tree): void {
  new JavaScriptReader(tree).read(parseProgram(tree), tree.scope);
  tree.link();
  tree.declarations = tree.calls
    .flatMap((call) => declarationOf(tree, call))
    .sort((a, b) => a.start - b.start);
}

function parseProgram({ text, file: { path } }: Tree): Babel.Program {
  const plugins: ParserPlugin[] = ["decorators-legacy"];
  if (/\.[cm]?tsx?$/.test(path)) plugins.push("typescript");
  if (!path.endsWith("ts")) plugins.push("jsx");
  try {
    return parse(text, {
      sourceType: "unambiguous",
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
      plugins,
    }).program;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { pos = 0 } = error as { pos?: number };
    throw new SyntaxProblem(error.message.replace(/\.? \(\d+:\d+\)$/, ""), pos);
  }
}

function declarationOf(tree: Tree, { start, end, callee, positional }: Call): Declaration[] {
  const type = resourceTypeOf(callee);
  const [name, given, options] = positional;
  if (!type || !name) return [];
  const omitted: Dictionary = { ...tree.dictionary({ start, end }, [], "object"), last: name, omitted: {} };
  const inputs = given ?? (name.kind === "element" ? unknownAt(name) : omitted);
  return [{ tree, start, end, type, typeExpression: callee, name, inputs, options }];
}

function spanOf(node: Node): Span {
  return { start: node.start ?? 0, end: node.end ?? 0 };
}

/** The name of a key that is not computed. */
function keyOf(node: Node, isComputed?: boolean): string | undefined {
  if (node.type === "StringLiteral") return node.value;
  return node.type === "Identifier" && !isComputed ? node.name : undefined;
}

function isFunction(node?: Node | null): node is Babel.ArrowFunctionExpression | Babel.FunctionExpression {
  return node?.type === "ArrowFunctionExpression" || node?.type === "FunctionExpression";
}

/** What `const pattern = require(module)` imports. Undefined if the statement is of another form. */
function requiredBy({ declarations }: Babel.VariableDeclaration): Specifier[] | undefined {
  const { id, init } = (declarations.length === 1 ? declarations[0] : undefined) ?? {};
  const [source] = init?.type === "CallExpression" && keyOf(init.callee) === "require" ? init.arguments : [];
  if (!id || source?.type !== "StringLiteral") return undefined;
  const module = source.value;
  if (id.type === "Identifier") return [{ ...spanOf(id), local: id.name, module }];
  const specifiers: Specifier[] = [];
  for (const property of id.type === "ObjectPattern" ? id.properties : []) {
    if (property.type !== "ObjectProperty" || property.value.type !== "Identifier") return undefined;
    const member = keyOf(property.key, property.computed) ?? "";
    specifiers.push({ ...spanOf(property), local: property.value.name, module, member });
  }
  return specifiers;
}

function isNode(value: unknown): value is Node {
  return isRecord(value) && typeof value.type === "string";
}

class JavaScriptReader {
  /** The class that is being read. */
  private enclosing: { name?: string; parent?: Expression } = {};

  constructor(private readonly tree: Tree) {}

  read(node: Node, scope: Scope): Expression {
    const span = spanOf(node);
    switch (node.type) {
      case "StringLiteral":
        this.tree.quote ??= this.tree.text[span.start];
        return literalAt(span, node.value);
      case "NumericLiteral":
      case "BooleanLiteral":
        return literalAt(span, node.value);
      case "NullLiteral":
        return literalAt(span, null);
      case "Identifier":
        if (node.name === "undefined") return literalAt(span, null);
        return this.tree.name(span, node.name, scope);
      case "TemplateLiteral":
        return this.template(node, scope);
      case "TaggedTemplateExpression": {
        const tag = this.read(node.tag, scope);
        const template = this.template(node.quasi, scope);
        return "name" in tag && tag.name === "interpolate"
          ? { kind: "template", ...span, parts: [template] }
          : unknownAt(span);
      }
      case "ArrayExpression": {
        const items = node.elements.map((item) => (item ? this.read(item, scope) : unknownAt(span)));
        return { kind: "list", ...span, items, form: "brackets" };
      }
      case "SpreadElement":
        return { kind: "element", ...span, list: this.read(node.argument, scope) };
      case "ObjectExpression": {
        const entries = node.properties.map((property) => this.entry(property, scope));
        return this.tree.dictionary(span, entries, "object");
      }
      case "MemberExpression":
      case "OptionalMemberExpression": {
        const object = this.read(node.object, scope);
        return node.computed
          ? this.tree.subscript(span, object, this.read(node.property, scope))
          : this.tree.access(span, object, keyOf(node.property) ?? "");
      }
      case "TSQualifiedName":
        return this.tree.access(span, this.read(node.left, scope), node.right.name);
      case "TSAsExpression":
      case "TSSatisfiesExpression":
      case "TSTypeAssertion":
        this.read(node.typeAnnotation, scope);
        return { kind: "choice", ...span, options: [this.read(node.expression, scope)] };
      case "TSNonNullExpression":
        return this.read(node.expression, scope);
      case "ConditionalExpression":
        this.read(node.test, scope);
        return { kind: "choice", ...span, options: this.readAll([node.consequent, node.alternate], scope) };
      case "LogicalExpression": {
        const [left, right] = [this.read(node.left, scope), this.read(node.right, scope)];
        return {
          kind: "choice",
          ...span,
          options: [node.operator === "&&" ? literalAt(span, null) : left, right],
        };
      }
      case "BinaryExpression": {
        const [left, right] = [this.read(node.left, scope), this.read(node.right, scope)];
        if (node.operator === "+") return sumOf(span, left, right);
        return unknownAt(span, ARITHMETIC.includes(node.operator) ? "number" : undefined);
      }
      case "UnaryExpression": {
        const operand = this.read(node.argument, scope);
        if (node.operator === "delete") this.tree.assign(operand);
        return node.operator === "-" && node.argument.type === "NumericLiteral"
          ? literalAt(span, -node.argument.value)
          : unknownAt(span);
      }
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        return this.call(node, scope);
      default:
        this.statement(node, scope);
        return unknownAt(span);
    }
  }

  private readAll(nodes: Node[], scope: Scope): Expression[] {
    return nodes.map((node) => this.read(node, scope));
  }

  /** Anything whose value is not followed. It may still declare variables, or use them. */
  private statement(node: Node, scope: Scope): void {
    switch (node.type) {
      case "ImportDeclaration": {
        this.read(node.source, scope);
        const specifiers = node.specifiers.map((each) => {
          const member = each.type === "ImportSpecifier" ? keyOf(each.imported) : undefined;
          return { ...spanOf(each), local: each.local.name, module: node.source.value, member };
        });
        return this.tree.imports({ ...spanOf(node), form: "import", specifiers }, scope);
      }
      case "TSImportEqualsDeclaration": {
        const { id, moduleReference: source } = node;
        if (source.type === "TSExternalModuleReference") {
          const specifiers = [{ ...spanOf(id), local: id.name, module: source.expression.value }];
          this.tree.imports({ ...spanOf(node), form: "import", specifiers }, scope);
        } else scope.declare(id.name).values.push(this.read(source, scope));
        return;
      }
      case "ExportNamedDeclaration":
        if (node.declaration?.type !== "VariableDeclaration") break;
        for (const binding of this.variables(node.declaration, scope)) binding.exported = true;
        return;
      case "VariableDeclaration":
        this.variables(node, scope);
        return;
      case "AssignmentExpression": {
        const value = this.read(node.right, scope);
        const first = this.tree.names.length;
        const target = this.read(node.left, scope);
        if (target.kind !== "unknown") this.tree.assign(target, node.operator === "=" ? value : undefined);
        else for (const name of this.tree.names.slice(first)) this.tree.assign(name);
        return;
      }
      case "UpdateExpression":
        return this.tree.assign(this.read(node.argument, scope));
      case "ForOfStatement": {
        const inner = new Scope(scope);
        const list = this.read(node.right, scope);
        const pattern = node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : undefined;
        if (pattern) this.bind(pattern, { kind: "element", ...spanOf(pattern), list }, inner);
        else this.tree.assign(this.read(node.left, scope));
        this.read(node.body, inner);
        return;
      }
      case "FunctionDeclaration":
        if (node.id) scope.declare(node.id.name);
        this.callable(node, scope, node.id?.name);
        return;
      case "ClassMethod":
        this.callable(node, scope, node.kind === "constructor" ? this.enclosing.name : keyOf(node.key));
        return;
      case "FunctionExpression":
      case "ArrowFunctionExpression":
      case "ObjectMethod":
      case "ClassPrivateMethod":
        this.callable(node, scope);
        return;
      case "ClassDeclaration":
      case "ClassExpression": {
        const outer = this.enclosing;
        if (node.id) scope.declare(node.id.name);
        const parent = node.superClass ? this.read(node.superClass, scope) : undefined;
        this.enclosing = { name: node.id?.name, parent };
        this.read(node.body, scope);
        this.enclosing = outer;
        return;
      }
    }
    const inner = SCOPED.includes(node.type) ? new Scope(scope) : scope;
    const isComputed = "computed" in node && node.computed;
    for (const [field, value] of Object.entries(node)) {
      if (field === "key" && !isComputed) continue;
      for (const child of Array.isArray(value) ? value : [value]) if (isNode(child)) this.read(child, inner);
    }
  }

  private template(node: Babel.TemplateLiteral, scope: Scope): Expression {
    const parts = node.quasis.flatMap(({ value }, index) => {
      const next = node.expressions[index];
      return next ? [value.cooked ?? "", this.read(next, scope)] : [value.cooked ?? ""];
    });
    if (typeof parts[0] === "string" && parts.length === 1) return literalAt(spanOf(node), parts[0]);
    return { kind: "template", ...spanOf(node), parts };
  }

  private entry(node: Babel.ObjectExpression["properties"][number], scope: Scope): Member | Spread {
    const span = spanOf(node);
    if (node.type === "SpreadElement") return { ...span, spread: this.read(node.argument, scope) };
    const key = keyOf(node.key, node.computed);
    if (node.computed) this.read(node.key, scope);
    const value = this.read(node.type === "ObjectProperty" ? node.value : node, scope);
    if (key === undefined) return { ...span, spread: unknownAt(span) };
    const keyStart = spanOf(node.key).start + Number(node.key.type === "StringLiteral");
    const shorthand = node.type === "ObjectProperty" && node.shorthand;
    // This runs for every key, and V8 is slow to add fields to a spread.
    return { start: span.start, end: span.end, key, keyStart, value, shorthand };
  }

  private call(node: Extract<Node, { callee: Node; arguments: Node[] }>, scope: Scope): Expression {
    const span = spanOf(node);
    const callee = (node.callee.type === "Super" && this.enclosing.parent) || this.read(node.callee, scope);
    const [first] = node.arguments;
    if (callee.kind !== "access" || !ITERATING.includes(callee.name) || !isFunction(first))
      return this.tree.call(span, callee, this.readAll(node.arguments, scope));
    callee.isCalled = true;
    const items = [this.callable(first, scope, undefined, { kind: "element", ...span, list: callee.object })];
    return callee.name === "map" ? { kind: "list", ...span, items, form: "generated" } : unknownAt(span);
  }

  /** Reads a function, and gives its result if its body is one expression. `first` is its first argument. */
  private callable(node: Babel.Function, outer: Scope, callable?: string, first?: Expression): Expression {
    const scope = new Scope(outer);
    for (const [index, parameter] of node.params.entries()) {
      const span = spanOf(parameter);
      // The argument gets a name that no program can use, so that a pattern takes it apart like any other value.
      const name = `argument ${index}`;
      const argument = scope.declare(name);
      argument.values.push(index === 0 && first ? first : unknownAt(span));
      if (callable) argument.parameter = { callable, index, name };
      this.bind(parameter, this.tree.name(span, name, scope), scope);
    }
    if (node.returnType) this.read(node.returnType, scope);
    const [only, ...others] = node.body.type === "BlockStatement" ? node.body.body : [];
    const returned = only?.type === "ReturnStatement" && others.length === 0 ? only.argument : undefined;
    return this.read(returned ?? node.body, scope);
  }

  private variables(node: Babel.VariableDeclaration, scope: Scope): Binding[] {
    const specifiers = requiredBy(node);
    if (specifiers) this.tree.imports({ ...spanOf(node), form: "require", specifiers }, scope);
    return (specifiers ? [] : node.declarations).flatMap(({ id, init }) => {
      if (!init) return this.bind(id, literalAt(spanOf(id), null), scope);
      if (id.type !== "Identifier" || !isFunction(init)) return this.bind(id, this.read(init, scope), scope);
      this.callable(init, scope, id.name);
      return this.bind(id, unknownAt(spanOf(id)), scope);
    });
  }

  /** Declares the variables of a pattern, each with its part of the value. */
  private bind(pattern: Node, value: Expression, scope: Scope): Binding[] {
    const span = spanOf(pattern);
    const first = this.tree.names.length;
    const type = "typeAnnotation" in pattern ? pattern.typeAnnotation : undefined;
    if (type) this.read(type, scope);
    switch (pattern.type) {
      case "Identifier": {
        const binding = scope.declare(pattern.name);
        binding.values.push(value);
        if (type?.type === "TSTypeAnnotation" && type.typeAnnotation.type !== "TSAnyKeyword") {
          binding.annotation = this.tree.names.slice(first);
        }
        return [binding];
      }
      case "AssignmentPattern": {
        const options = [value, this.read(pattern.right, scope)];
        return this.bind(pattern.left, { kind: "choice", ...span, options }, scope);
      }
      case "TSParameterProperty":
        return this.bind(pattern.parameter, value, scope);
      case "RestElement":
        return this.bind(pattern.argument, unknownAt(span), scope);
      case "ArrayPattern":
        return pattern.elements.flatMap((each) => (each ? this.bind(each, unknownAt(span), scope) : []));
      case "ObjectPattern":
        return pattern.properties.flatMap((property) => {
          if (property.type === "RestElement") return this.bind(property, unknownAt(span), scope);
          const name = keyOf(property.key, property.computed);
          // Each part counts as a use of its own, so that an edit of one does not pass for an edit of all.
          const object = value.kind === "name" ? this.tree.name(span, value.name, value.scope) : value;
          const part = name ? this.tree.access(span, object, name) : unknownAt(span);
          return this.bind(property.value, part, scope);
        });
      default:
        return [];
    }
  }
}
