// Changes a resource's class to its successor. imports.ts then writes the references and their imports.

import { type Origin, originsOf } from "../finding/values";
import { isMember, textOf } from "../syntax/expressions";
import { classOf, pathOfToken, sdkPathOf, typeKey } from "../syntax/sdk";
import { type Change, Obstacle } from "./change";
import { relocationOf } from "./imports";
import type { DeclaredInputs } from "./inputs";

export function retype({ declaration, writer }: DeclaredInputs, from: string, token: string): Change[] {
  const { tree, type, typeExpression, inputs } = declaration;
  const to = pathOfToken(token);
  if (type === typeKey(to)) return [];
  if (tree.language === "yaml") {
    return originsOf(typeExpression).map((origin) =>
      writer.rewrite(origin, textOf(origin.value)?.includes("/") ? token : shortFormOf(token)),
    );
  }
  const nested = originsOf(inputs).flatMap((origin) => renameClasses(origin, classOf(from), to));
  return [
    { at: typeExpression, edits: [], trail: [], relocation: relocationOf(typeExpression, to) },
    ...nested,
  ];
}

/** `aws:s3:Bucket` for `aws:s3/bucket:Bucket`, where Pulumi YAML can find the one from the other. */
function shortFormOf(token: string): string {
  const className = classOf(token);
  return token.replace(`/${className.charAt(0).toLowerCase()}${className.slice(1)}:`, ":");
}

/** Python's classes for nested objects begin with their parent's name, so they change along with it, at every depth. */
export function renameClasses({ value, trail, call }: Origin, stem: string, to: string[]): Change[] {
  const changes: Change[] = [];
  const name = call && sdkPathOf(call.callee)?.at(-1);
  if (call && name) {
    if (!name.startsWith(stem))
      throw new Obstacle("The name of its class in the new SDK is not known.", call);
    const path = to.with(-1, (to.at(-1) ?? "") + name.slice(stem.length));
    changes.push({ at: call, edits: [], trail, relocation: relocationOf(call.callee, path) });
  }
  const entries = value.kind === "dictionary" ? value.entries : [];
  const children =
    value.kind === "list" ? value.items : entries.map((each) => (isMember(each) ? each.value : each.spread));
  const inner = children.flatMap((child) => originsOf(child, trail));
  return [...changes, ...inner.flatMap((origin) => renameClasses(origin, stem, to))];
}
