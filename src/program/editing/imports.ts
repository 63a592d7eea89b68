// Rewrites references to classes of an SDK, and the imports that they go through.

import { remembered } from "../../base/remembered";
import type { PropertyAccess, Binding, Expression, Import, Name } from "../syntax/expressions";
import { rootOf } from "../syntax/expressions";
import { capitalized, packageOfImport, pythonName, sdkPathOf, typeKey } from "../syntax/sdk";
import type { Tree } from "../syntax/tree";
import { Obstacle, type Relocation } from "./change";
import { insertion, TextLayout, replacement, type TextEdit } from "./text-edits";

/** Throws if `relocate` could not rewrite the reference. */
export function relocationOf(reference: Expression, to: string[]): Relocation {
  const root = rootOf(reference);
  if (root?.binding?.loadsModule && sdkPathOf(reference)?.at(-2) !== to.at(-2))
    throw new Obstacle(
      "Its module is imported by its whole path, and that import must change too.",
      reference,
    );
  if (root && (root.binding?.imported || leadsTo(root, to))) return { reference, to };
  throw new Obstacle("The class is reached through a variable.", reference);
}

/** Whether a name's own path is the beginning of another. */
function leadsTo(root: Name, to: string[]): boolean {
  const path = sdkPathOf(root);
  return path !== undefined && path.every((part, at) => part === to[at] || part === pythonName(to[at] ?? ""));
}

export function relocate(tree: Tree, asked: readonly Relocation[]): TextEdit[] {
  const edits: TextEdit[] = [];
  /** The uses of imports that do not lead to the new class. */
  const leaving = new Map<Name, Relocation>();
  for (const relocation of [...asked, ...annotationsOf(tree, asked)]) {
    const root = rootOf(relocation.reference);
    if (!root) continue;
    if (!leadsTo(root, relocation.to)) leaving.set(root, relocation);
    else edits.push(rewritten(tree, relocation, root.name, sdkPathOf(root)?.length ?? 0));
  }
  const freed = [...leaving.keys()].flatMap(({ binding }) =>
    binding?.references.every((name) => leaving.has(name)) ? binding : [],
  );
  const added = new Map<string, string>();
  const statements = new Map<Import["statement"], string[]>();
  for (const [root, relocation] of leaving) {
    const imported = root.binding?.imported;
    if (!imported) continue;
    const lines = remembered(statements, imported.statement, () => []);
    // What was imported was the class itself, or the module that holds it.
    const isClass = relocation.reference === root;
    const path = isClass ? relocation.to : relocation.to.slice(0, -1);
    const local = remembered(added, path.join("."), () => {
      const existing = tree.names.find(
        ({ binding }) => binding?.imported?.sdkPath?.join(".") === path.join("."),
      );
      if (existing && existing.binding === tree.scope.find(existing.name)) return existing.name;
      const name = freeName(tree, path, root, freed, [...added.values()]);
      lines.push(importOf(tree, imported, path, name, isClass));
      return name;
    });
    edits.push(rewritten(tree, relocation, local, path.length));
  }
  const gone = freed.flatMap(({ imported }) => imported?.start ?? []);
  for (const [statement, lines] of statements)
    edits.push(...replaceImports(new TextLayout(tree.text), statement, lines, gone));
  return edits;
}

/** Once no declaration has the old class, its other mentions go too: types of variables, and calls of `get`. */
function annotationsOf(tree: Tree, asked: readonly Relocation[]): Relocation[] {
  const targets = new Map(asked.map(({ reference, to }) => [reference, to]));
  const successors = new Map<string, string[]>();
  for (const { type, typeExpression } of tree.declarations) {
    const to = targets.get(typeExpression);
    if (!to || tree.declarations.some((other) => other.type === type && !targets.has(other.typeExpression)))
      continue;
    successors.set(type, to).set(`${type}Args`, to.with(-1, `${to.at(-1)}Args`));
  }
  const mentionIn = (reference: Name | PropertyAccess | undefined): Relocation[] => {
    if (!reference) return [];
    const to = successors.get(typeKey(sdkPathOf(reference) ?? []));
    return to && !targets.has(reference) ? [{ reference, to }] : mentionIn(reference.parent);
  };
  return tree.names.flatMap(mentionIn);
}

function spelt(tree: Tree, path: string[]): string[] {
  return path.map((part) => (tree.language === "python" && !/^[A-Z]/.test(part) ? pythonName(part) : part));
}

/** The reference, by way of a variable that stands for the first `depth` parts of its new path. */
function rewritten(tree: Tree, { reference, to }: Relocation, variable: string, depth: number): TextEdit {
  return replacement(reference, [variable, ...spelt(tree, to).slice(depth)].join("."));
}

/** The name that the program gave the old import if it chose one, or else the SDK's, unless that is taken. */
function freeName(tree: Tree, path: string[], old: Name, freed: Binding[], taken: string[]): string {
  const own = spelt(tree, path).at(-1) ?? "";
  const isChosen = old.name !== sdkPathOf(old)?.at(-1);
  const isFree = (name: string): boolean => {
    const bindings = tree.names.filter((each) => each.name === name).map((each) => each.binding);
    return (
      !taken.includes(name) &&
      [old.scope.find(name), ...bindings].every((each) => !each || freed.includes(each))
    );
  };
  const qualified = path.slice(-2).map(capitalized).join("").replaceAll("-", "");
  return [...(isChosen ? [old.name] : []), own, qualified].find(isFree) ?? `${own}${taken.length + 2}`;
}

function importOf(tree: Tree, old: Import, path: string[], local: string, isClass: boolean): string {
  const { form } = old.statement;
  const [, ...inside] = spelt(tree, path);
  const member = isClass || old.member !== undefined ? inside.pop() : undefined;
  const module = [packageOfImport(old), ...inside].join(form === "python" ? "." : "/");
  const specifier = member === local ? local : `${member}${form === "require" ? ":" : " as"} ${local}`;
  if (form === "python")
    return member ? `from ${module} import ${specifier}` : `import ${module} as ${local}`;
  const quote = tree.quote ?? '"';
  const quoted = quote + module + quote;
  const end = tree.text[old.statement.end - 1] === ";" ? ";" : "";
  if (form === "require") return `const ${member ? `{ ${specifier} }` : local} = require(${quoted})${end}`;
  return `import ${member ? `{ ${specifier} }` : `* as ${local}`} from ${quoted}${end}`;
}

/** Adds statements beside an import, and takes out of it what is no longer used, which the new SDK may lack. */
function replaceImports(layout: TextLayout, statement: Import["statement"], lines: string[], gone: number[]) {
  const indentation = layout.indentationBefore(statement.start);
  const separator = indentation === undefined ? "; " : layout.lineBreakAt(statement.end) + indentation;
  const last = statement.specifiers.findLast(({ start }) => !gone.includes(start));
  if (!last)
    return [
      lines.length > 0 ? replacement(statement, lines.join(separator)) : layout.deletionOfLines(statement),
    ];
  const removals = statement.specifiers
    .filter(({ start }) => gone.includes(start))
    .map(({ start, end }) => {
      // Python allows no comma after the last name, unless the names are in parentheses.
      const isOnItsLine = start > last.end && layout.lineStartOf(start) <= last.end;
      return isOnItsLine ? { start: last.end, end, text: "" } : layout.deletionOfItem({ start, end });
    });
  return [...lines.map((line) => insertion(statement.start, line + separator)), ...removals];
}
