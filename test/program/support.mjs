// Small programs in a temporary folder, and hazards for them that no schema has to supply.

import { deepEqual, equal, match } from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { planFix } from "../../dist/program/fix.js";
import { review } from "../../dist/program/review.js";
import { Workspace } from "../../dist/program/workspace.js";
import { temporaryFolder } from "../support/places.mjs";

export const QUEUE = "acme:bus/queue:Queue";
export const UPGRADE = { provider: "acme", version: "2.3.0", least: "2.0.0" };

const RUNTIMES = { ts: "nodejs", js: "nodejs", py: "python", go: "go", cs: "dotnet", java: "java" };

/** Writes the files, and a Pulumi.yaml for project "shop" unless they have one. */
export function folderWith(files) {
  const folder = temporaryFolder();
  const runtime = Object.keys(files).flatMap((name) => RUNTIMES[name.split(".").at(-1)] ?? [])[0] ?? "yaml";
  const hasProject = Object.keys(files).some((name) => name.endsWith("Pulumi.yaml"));
  const project = hasProject ? {} : { "Pulumi.yaml": `name: shop\nruntime: ${runtime}\n` };
  for (const [name, content] of Object.entries({ ...project, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const KINDS = {
  reshape: "shape-changed",
  respell: "value-refused",
  retype: "type-removed",
  set: "replacement",
};

/** A hazard of the queue "q" in the stack "dev", unless `more` says otherwise. */
export function hazard(path, cure, more = {}) {
  const { name = "q", stack = "dev", project = "shop", type = QUEUE, ...rest } = more;
  const urn = `urn:pulumi:${stack}::${project}::${type}::${name}`;
  return { urn, type, path, kind: KINDS[cure?.edit] ?? "input-removed", advice: "Advice.", cure, ...rest };
}

export const rename = (path, to, cure, more) => hazard(path, { edit: "rename", to, ...cure }, more);
export const reshape = (path, to, more) => hazard(path, { edit: "reshape", to }, more);
export const respell = (path, more) =>
  hazard(path, { edit: "respell", allowed: ["Basic", "Standard"] }, more);
export const set = (path, value, more) => hazard(path, { edit: "set", value }, more);
export const remove = (path, more) => hazard(path, { edit: "remove" }, more);
export const retype = (to, more) => hazard("", { edit: "retype", to }, more);
/** A resource that has no hazard. */
export const sound = (more) => ({ ...hazard("", undefined, more), kind: undefined });

export function stacksOf(entries) {
  const stacks = new Map();
  for (const entry of entries) {
    const [stack, project] = entry.urn.slice("urn:pulumi:".length).split("::");
    const key = `${project}/${stack}`;
    if (!stacks.has(key)) stacks.set(key, { project, stack, hazards: [], resources: [] });
    stacks.get(key).resources.push({ urn: entry.urn, source: entry.source });
    if (entry.kind) stacks.get(key).hazards.push(entry);
  }
  return [...stacks.values()];
}

/** Plans and writes the edits. A second run must change nothing, and must find each edited hazard fixed. */
export async function fix(folder, hazards, upgrades = []) {
  const plan = await planFix(new Workspace(folder), stacksOf(hazards), upgrades);
  for (const [file, text] of plan.files) await file.write(text);
  const again = await planFix(new Workspace(folder), stacksOf(hazards), upgrades);
  deepEqual([...again.files.values()], []);
  const statuses = ({ hazards: tasks }) => tasks.map(({ status }) => status);
  deepEqual(
    statuses(again),
    statuses(plan).map((status) => (status === "edited" ? "done" : status)),
  );
  const shown = ({ path, line }) => `${relative(folder, path)}:${line}`;
  return {
    ...plan,
    statuses: statuses(plan),
    places: plan.hazards.map(({ place }) => place && shown(place)),
    read: (name) => readFileSync(join(folder, name), "utf8"),
  };
}

export async function statusesIn(files, hazards, upgrades = []) {
  const { cases } = await review(new Workspace(folderWith(files)), stacksOf(hazards), upgrades);
  return cases.map(({ status }) => status);
}

/** `source` marks each edit as `«old|new»`. It is checked as it is, and as Windows saves it. */
export async function expectEdits(name, source, hazards) {
  for (const saved of [source, `\ufeff${source.replaceAll("\n", "\r\n")}`]) {
    const [before, after] = ["$1", "$2"].map((side) => saved.replace(/«([^|»]*)\|([^»]*)»/g, side));
    const result = await fix(folderWith({ [name]: before }), hazards);
    deepEqual(
      result.hazards.flatMap(({ status, obstacle }) => (status === "edited" ? [] : [obstacle ?? status])),
      [],
    );
    equal(result.read(name), after);
  }
}

/** Nothing is written, and each hazard is left for this reason, at the line that has the mark `<-`. */
export async function expectLeft(name, source, hazards, reason) {
  const result = await fix(folderWith({ [name]: source }), hazards);
  equal(result.read(name), source);
  for (const { status, obstacle } of result.hazards) {
    equal(status, "manual");
    match(obstacle ?? "", reason);
  }
  const line = source.split("\n").findIndex((each) => each.includes("<-")) + 1;
  if (line > 0) equal(result.places[0], `${name}:${line}`);
}
