// One file of a program. A reader collects its names and calls here, and links them once all its variables are known.

import type { SourceFile } from "../source-file";
import type { Access, Call, Dictionary, Expression, Import, Name, Span } from "./expressions";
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

/** Functions and methods that leave their arguments, and the object that they are called on, as they are. */
const HARMLESS = new Set(
  `map flatMap forEach filter find some every includes join concat slice entries keys values items get copy stringify
  dumps log info print export len str dict list enumerate sorted zip secret output`.split(/\s+/),
);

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

  access({ start, end }: Span, object: Expression, name: string): Access {
    const node: Access = { kind: "access", start, end, object, name };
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
    else this.mutations.push(target);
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
    this.mutations.forEach(markMutated);
    for (const { callee, positional, keywords } of this.calls) {
      if (sdkPathOf(callee) || HARMLESS.has(lastNameOf(callee) ?? "")) continue;
      if (callee.kind === "access") markMutated(callee.object);
      positional.forEach(markMutated);
      if (keywords) markMutated(keywords);
    }
  }
}

/** A change to a value may be a change to every variable that it stands for, is a part of, or holds. */
function markMutated(value: Expression): void {
  switch (value.kind) {
    case "name":
      if (!value.binding || value.binding.mutated) return;
      value.binding.mutated = true;
      return value.binding.values.forEach(markMutated);
    case "access":
      return markMutated(value.object);
    case "element":
      return markMutated(value.list);
    case "choice":
      return value.options.forEach(markMutated);
    case "list":
      return value.items.forEach(markMutated);
    case "dictionary":
      // A spread is a copy.
      return value.entries.filter(isMember).forEach((member) => markMutated(member.value));
  }
}
