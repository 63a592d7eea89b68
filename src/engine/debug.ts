import { debuglog } from "node:util";
import { printable } from "../base/printable";
import type { EngineOptions, Finding, StateFinding } from "./types";

export type Debug = EngineOptions["debug"];

export function defaultDebug(): Debug {
  const log = debuglog("destale");
  return log.enabled
    ? (message) => {
        log("%s", message);
      }
    : undefined;
}

/** Logs the paths that were stripped, and never their values. */
export function logStrips(debug: Debug, findings: readonly (Finding | StateFinding)[], type = ""): void {
  if (!debug) return;
  for (const finding of findings) {
    if (finding.verdict !== "strip") continue;
    const subject = "urn" in finding ? finding.urn : type;
    debug(printable(`stripped ${finding.path} (${finding.reason}) from ${subject}`));
  }
}
