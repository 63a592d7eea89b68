// One file of a program. A reader collects its names and calls here, and links them once all its variables are known.

import type { SourceFile } from "../source-file";
import type {
  PropertyAccess,
  Binding,
  Call,
  Dictionary,
  Expression,
  Import,
  Name,
  Span,
} from "./expressions";
import { isMember, lastNameOf, Scope, textOf, unknownAt } from "./expressions";
import { pathOfImport, sdkPathOf } from "./sdk";

/** The place in a program that makes a resource, or many in a loop or a function. */
export interface Declaration extends Span {
  tree: Tree;
  /** As `typeKey` gives it. */
  type: string;
  /** The class, or in YAML the token. */
  typeExpression: Expression;
  name: Expression;
  inputs: Expression;
  options?: Expression;
}

/** A file is not valid in its language. */
export class SyntaxProblem extends Error {
  constructor(
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

// These functions and methods leave their arguments, and the object that they are called on, as they are.
// The result is a part of one of those, a shallow copy, or neither.
const PICKING = ["find", "get"];
const COPYING = "filter concat slice entries values items copy dict list enumerate sorted zip".split(" ");
const READING =
  "map flatMap forEach some every includes join keys stringify dumps log info print export len str secret output";
const HARMLESS = new Set([...PICKING, ...COPYING, ...READING.split(" ")]);

export class Tree {
  /** In the order of their lines. */
  declarations: Declaration[] = [];
  readonly names: Name[] = [];
  readonly calls: Call[] = [];
  /** The keys that it assigns to, or puts into an object beside a spread. That is how a transformation sets an input. */
  readonly writtenKeys = new Set<string>();
  /** The file's outermost scope. */
  readonly scope = new Scope();
  /** The quote of the file's first string. */
  quote?: string;
  /** The document of a YAML file. */
  root?: Expression;
  /** Why the file cannot be read. The tree is then empty. */
  problem?: SyntaxProblem;
  private readonly assignments: [Name, Expression][] = [];
  /** The objects and lists that are assigned into. */
  private readonly mutations: Expression[] = [];

  /** `text` is the file's own, or what its edits would make of it. */
  constructor(
    readonly file: SourceFile,
    readonly language: "javascript" | "python" | "yaml",
    readonly text: string,
  ) {}

  name({ start, end }: Span, name: string, scope: Scope): Name {
    const node: Name = { kind: "name", start, end, name, scope };
    this.names.push(node);
    return node;
  }

  access({ start, end }: Span, object: Expression, name: string): PropertyAccess {
    const node: PropertyAccess = { kind: "access", start, end, object, name };
    if (object.kind === "name" || object.kind === "access") object.parent = node;
    return node;
  }

  /** `object[index]` */
  subscript(span: Span, object: Expression, index: Expression): Expression {
    const key = textOf(index);
    return key === undefined ? { kind: "element", ...span, list: object } : this.access(span, object, key);
  }

  call(span: Span, callee: Expression, positional: Expression[], keywords?: Dictionary): Call {
    const call: Call = { kind: "call", ...span, callee, positional, keywords };
    if (callee.kind === "access") callee.isCalled = true;
    this.calls.push(call);
    return call;
  }

  /** Gives a value to a variable that is declared elsewhere, or to a part of one. */
  assign(target: Expression, value: Expression = unknownAt(target)): void {
    if (target.kind === "name") this.assignments.push([target, value]);
    else if (target.kind === "access") this.mutations.push(target.object);
    else this.mutations.push(target.kind === "element" ? target.list : target);
    if (target.kind === "access") this.writtenKeys.add(target.name);
  }

  dictionary({ start, end }: Span, entries: Dictionary["entries"], form: Dictionary["form"]): Dictionary {
    if (!entries.every(isMember)) for (const { key } of entries.filter(isMember)) this.writtenKeys.add(key);
    return { kind: "dictionary", start, end, entries, form, last: entries.at(-1) };
  }

  imports(statement: Import["statement"], scope: Scope): void {
    for (const specifier of statement.specifiers) {
      const sdkPath = pathOfImport(specifier, statement.form);
      scope.declare(specifier.local).imported = { ...specifier, statement, sdkPath };
    }
  }

  link(): void {
    for (const name of this.names) {
      name.binding = name.scope.find(name.name);
      name.binding?.references.push(name);
    }
    for (const [name, value] of this.assignments) name.binding?.values.push(value);
    for (const value of this.mutations) markMutated(value);
    for (const { callee, positional, keywords } of this.calls) {
      if (sdkPathOf(callee) || HARMLESS.has(lastNameOf(callee) ?? "")) continue;
      if (callee.kind === "access") markMutated(callee.object);
      for (const argument of positional) markMutated(argument);
      if (keywords) markMutated(keywords);
    }
  }
}

/**
 * A change to a value may be a change to every variable that it stands for, is a part of, or holds. Only a change
 * `inside` one of its members reaches through a shallow copy, such as a spread.
 */
function markMutated(value: Expression, where: NonNullable<Binding["mutated"]> = "itself"): void {
  const markAll = (values: readonly Expression[]): void => values.forEach((each) => markMutated(each, where));
  switch (value.kind) {
    case "name": {
      const { binding } = value;
      if (!binding || binding.mutated === where || binding.mutated === "inside") return;
      binding.mutated = where;
      return markAll(binding.values);
    }
    case "access":
      return markMutated(value.object, "inside");
    case "element":
      return markMutated(value.list, "inside");
    case "choice":
      return markAll(value.options);
    case "list":
      return markAll(value.items);
    case "dictionary":
      for (const entry of value.entries) {
        if (isMember(entry)) markMutated(entry.value, where);
        else if (where === "inside") markMutated(entry.spread, where);
      }
      return;
    case "call": {
      const name = lastNameOf(value.callee) ?? "";
      if (PICKING.includes(name) || (COPYING.includes(name) && where === "inside"))
        for (const source of [value.callee, ...value.positional]) markMutated(source, "inside");
    }
  }
}
