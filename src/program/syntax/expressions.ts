// What a program says, in the terms that TypeScript, Python and YAML have in common. Each language's reader makes
// these expressions, and everything that finds, checks or edits a resource works on them.

import { remembered } from "../../base/remembered";

/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}

export type Scalar = string | number | boolean | null;

export interface Literal extends Span {
  kind: "literal";
  value: Scalar;
}

/** A string that is put together from parts. */
export interface Template extends Span {
  kind: "template";
  parts: (string | Expression)[];
}

export interface List extends Span {
  kind: "list";
  items: Expression[];
  /** A `generated` list, such as a comprehension, has one item that stands for all. */
  form: "brackets" | "block" | "generated";
}

export interface Member extends Span {
  key: string;
  /** Where the key's own characters begin, after any quote or namespace. */
  keyStart: number;
  value: Expression;
  /** `{ name }`, in which one word is both the key and the value. */
  shorthand?: boolean;
}

/** `...others` in JavaScript, `**others` in Python and `<<` in YAML. A computed key is a spread of something unknown. */
export interface Spread extends Span {
  spread: Expression;
}

export interface Dictionary extends Span {
  kind: "dictionary";
  entries: (Member | Spread)[];
  form: "object" | "quoted" | "keywords" | "block" | "flow";
  /** What a new member follows. Among keywords, that may be a positional argument. */
  last: Span | undefined;
  /** The program leaves this dictionary out. `last` is then what it would follow, and `key` its own key in YAML. */
  omitted?: { key?: string };
  /** What each key begins with, such as `aws:` in a stack's configuration. */
  namespace?: string;
}

export interface Name extends Span {
  kind: "name";
  name: string;
  scope: Scope;
  binding?: Binding;
  parent?: PropertyAccess;
}

/** `object.name` */
export interface PropertyAccess extends Span {
  kind: "access";
  object: Expression;
  name: string;
  parent?: PropertyAccess;
  isCalled?: boolean;
}

export interface Call extends Span {
  kind: "call";
  callee: Expression;
  positional: Expression[];
  /** Only Python has these. */
  keywords?: Dictionary;
}

/** One of several values, as a condition decides. */
export interface Choice extends Span {
  kind: "choice";
  options: Expression[];
}

/** Any element of a list: a loop's variable, or a spread inside another list. */
export interface Element extends Span {
  kind: "element";
  list: Expression;
}

export interface UnknownExpression extends Span {
  kind: "unknown";
  type?: "string" | "number";
}

export type Expression =
  | Literal
  | Template
  | List
  | Dictionary
  | Name
  | PropertyAccess
  | Call
  | Choice
  | Element
  | UnknownExpression;

/** One name that a statement imports. */
export interface Specifier extends Span {
  local: string;
  /** As it is written, such as `@pulumi/aws/s3` or `pulumi_aws.s3`. */
  module: string;
  /** What is taken from the module. Undefined if the variable is the module itself. */
  member?: string;
}

export interface Import extends Specifier {
  statement: Span & { form: "import" | "require" | "python"; specifiers: Specifier[] };
  /** What it names in a provider's SDK, such as `aws`, `s3`. Undefined for any other package. */
  sdkPath: string[] | undefined;
}

export interface Binding {
  /** Everything that is assigned to it. */
  values: Expression[];
  references: Name[];
  imported?: Import;
  /** Python's `import a.b` declares `a`, and also loads a module that may be gone. */
  loadsModule?: boolean;
  /** `callable` is the name of the function, or of the class whose constructor it is. */
  parameter?: { callable: string; index: number; name: string };
  /** The names in its declared type, if it has one. */
  annotation?: Name[];
  exported?: boolean;
  /** The program may change the object or the list that it holds, or something inside that. */
  mutated?: "itself" | "inside";
}

export class Scope {
  readonly bindings = new Map<string, Binding>();

  constructor(readonly parent?: Scope) {}

  declare(name: string): Binding {
    return remembered(this.bindings, name, () => ({ values: [], references: [] }));
  }

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }
}

export function literalAt({ start, end }: Span, value: Scalar): Literal {
  return { kind: "literal", start, end, value };
}

export function unknownAt({ start, end }: Span, type?: UnknownExpression["type"]): UnknownExpression {
  return { kind: "unknown", start, end, type };
}

/** `a + b`, which is a string if either side is one. */
export function sumOf(span: Span, left: Expression, right: Expression): Expression {
  const isText = (side: Expression): boolean => side.kind === "template" || textOf(side) !== undefined;
  return isText(left) || isText(right)
    ? { kind: "template", ...span, parts: [left, right] }
    : unknownAt(span);
}

export function isMember(entry: Member | Spread): entry is Member {
  return "key" in entry;
}

export function textOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && typeof expression.value === "string"
    ? expression.value
    : undefined;
}

export function isNothing(value: Expression): boolean {
  return value.kind === "literal" && value.value === null;
}

/** The name that `a.b.c` begins with. */
export function rootOf(expression: Expression): Name | undefined {
  if (expression.kind === "access") return rootOf(expression.object);
  if (expression.kind === "element") return rootOf(expression.list);
  return expression.kind === "name" ? expression : undefined;
}

/** `c` for both `c` and `a.b.c`. */
export function lastNameOf(expression: Expression): string | undefined {
  return expression.kind === "name" || expression.kind === "access" ? expression.name : undefined;
}

/** The node itself, or in YAML the one that it is an alias of. */
export function anchored(expression: Expression | undefined): Expression | undefined {
  const isAnchor = expression?.kind === "name" && expression.name.startsWith("&");
  return isAnchor ? expression.scope.find(expression.name)?.values[0] : expression;
}

export function membersOf(expression: Expression | undefined): Member[] {
  const dictionary = anchored(expression);
  return dictionary?.kind === "dictionary" ? dictionary.entries.filter(isMember) : [];
}

export function valueAt(expression: Expression | undefined, key: string): Expression | undefined {
  return membersOf(expression).find((member) => member.key === key)?.value;
}
