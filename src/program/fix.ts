// Plans the edits of all programs together, since one line can serve many stacks, and then proves them.

import { remembered } from "../base/remembered";
import { packageOf } from "../pulumi/urn";
import { Obstacle } from "./editing/change";
import { relocate } from "./editing/imports";
import { applyEdits, type TextEdit } from "./editing/text-edits";
import { settingsIn } from "./finding/settings";
import { planVersions, type VersionTask } from "./manifests/versions";
import { type Case, review } from "./review";
import { leaveDisputed, leaveShared } from "./sharing";
import type { SourceFile } from "./source-file";
import type { Declaration, Tree } from "./syntax/tree";
import type { ProgramStack, TargetRelease } from "./types";
import type { Workspace } from "./workspace";

export interface Fix {
  hazards: Case[];
  versions: VersionTask[];
  /** Each file that changes, with its new text. */
  files: Map<SourceFile, string>;
}

export async function planFix(
  workspace: Workspace,
  stacks: readonly ProgramStack[],
  upgrades: readonly TargetRelease[],
): Promise<Fix> {
  const { cases, projects } = await review(workspace, stacks, upgrades);
  for (const { runtime } of new Set(projects.values())) await workspace.prepare(runtime);
  const versions = planVersions(workspace, projects, upgrades);
  leaveDisputed({ cases, projects });
  let files: Fix["files"];
  do {
    while (leaveShared(cases));
    files = editedFiles(cases, versions);
  } while (leaveUnproved(workspace, cases, files));
  return { hazards: cases, versions, files };
}

function editedFiles(cases: Case[], versions: VersionTask[]): Fix["files"] {
  const byTree = new Map<Tree, Case["changes"]>();
  for (const change of cases.flatMap(({ changes }) => changes))
    remembered(byTree, change.declaration.tree, () => []).push(change);
  const edits = new Map<SourceFile, TextEdit[]>();
  for (const [tree, changes] of byTree) {
    const relocations = changes.flatMap(({ relocation }) => relocation ?? []);
    const relocated = relocations.length > 0 ? relocate(tree, relocations) : [];
    edits.set(tree.file, [...changes.flatMap((change) => change.edits), ...relocated]);
  }
  for (const { edit } of versions) if (edit) remembered(edits, edit.file, () => []).push(edit);
  return new Map([...edits].map(([file, all]) => [file, applyEdits(file.text, all)]));
}

/** Reads the edited files again, and leaves each hazard whose cause is not then gone. True if any was left. */
function leaveUnproved(workspace: Workspace, cases: Case[], files: Fix["files"]): boolean {
  const parseAfter = ({ file }: Tree, edited: Fix["files"]) =>
    workspace.parseAs(file, edited.get(file) ?? "");
  const reread = new Map<Tree, Tree>();
  const failures = cases.flatMap((each) =>
    [...new Set(each.changes.map(({ declaration }) => declaration))].flatMap((declaration) => {
      const tree = remembered(reread, declaration.tree, () => parseAfter(declaration.tree, files));
      const after = counterpartOf(declaration, tree, packageOf(each.hazard.type));
      const left = after && each.attempt(after);
      return Array.isArray(left) && left.length === 0
        ? []
        : [{ each, declaration, isBroken: !!tree.problem }];
    }),
  );
  // If one declaration's edits break a file, those of its other declarations get another try.
  const culprits = failures.filter(({ declaration, isBroken }) => {
    if (!isBroken) return true;
    const its = failures.filter((other) => other.declaration === declaration).map(({ each }) => each);
    return parseAfter(declaration.tree, editedFiles(its, [])).problem;
  });
  const cause = "The edit did not pass destale's own check of the result.";
  for (const { each, declaration } of culprits.length > 0 ? culprits : failures)
    each.leave(new Obstacle(cause, each.changes[0]?.at), declaration);
  return failures.length > 0;
}

/** No edit adds or removes a declaration, so each keeps its number. */
function counterpartOf(declaration: Declaration, after: Tree, provider: string): Declaration | undefined {
  const before = declaration.tree.declarations;
  if (!before.includes(declaration)) return settingsIn(after, provider);
  return after.declarations.length === before.length
    ? after.declarations[before.indexOf(declaration)]
    : undefined;
}
