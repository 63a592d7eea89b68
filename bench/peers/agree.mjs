// A peer counts only if it did the same work.

import { ok } from "node:assert/strict";
import { createHash } from "node:crypto";

const digestOf = (states) =>
  states.reduce((hash, state) => hash.update(state), createHash("sha256")).digest("hex");

/** An `after` for `takingTurns`. Call it while the states are stale: each turn must leave the same new ones. */
export function leavesTheSame(readStates) {
  const stale = digestOf(readStates());
  let migrated;
  return (name) => {
    if (name === "floor") return;
    const digest = digestOf(readStates());
    ok(digest !== stale, `${name} changed nothing`);
    ok(digest === (migrated ??= digest), `${name} left other states than its rival`);
  };
}

/** What script.mjs prints, from what `destale scan --json` does. */
export function staleResources(report) {
  const stale = ({ findings }) => findings.filter(({ verdict }) => verdict === "strip").map(({ urn }) => urn);
  return JSON.parse(report).stacks.reduce((total, stack) => total + new Set(stale(stack)).size, 0);
}
