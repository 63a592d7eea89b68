import { debuglog } from "node:util";
import { printable } from "../base/printable";
import type { Issue } from "../judge/issue";
import type { EngineOptions, Finding } from "./types";

export type Debug = EngineOptions["debug"];

export function defaultDebug(): Debug {
  const log = debuglog("destale");
  return log.enabled ? (message) => log("%s", message) : undefined;
}

/** Logs the paths that were stripped, and never their values. `subject` is a URN or a type. */
export function logStrips(debug: Debug, findings: readonly Finding[], subject: string): void {
  if (!debug) return;
  for (const { verdict, path, reason } of findings)
    if (verdict === "strip") debug(printable(`stripped ${path} (${reason}) from ${subject}`));
}

export function logIssues(debug: Debug, issues: readonly Issue[]): void {
  if (!debug) return;
  for (const { cause, urn } of issues) if (cause.finding) logStrips(debug, [cause.finding], urn);
}
