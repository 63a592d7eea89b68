// `destale scan` of a file backend, as a whole process, with the files in the page cache.

import { equal } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, temporaryFolder } from "../../test/support/places.mjs";
import { faster } from "../measure.mjs";
import { memoryRow, peakMemory, takingTurns, timed } from "../processes.mjs";
import { generateState, SCHEMA } from "../workloads/state.mjs";

const STACKS = 2000;
const PEER = fileURLToPath(new URL("../peers/fleet-scan.mjs", import.meta.url));
const folder = temporaryFolder();
const [schema, report] = ["schema.json", "report.json"].map((name) => join(folder, name));

function backend(name, count, makeFile) {
  for (let index = 0; index < count; index++) {
    const file = fileOf(name, index);
    mkdirSync(dirname(file), { recursive: true });
    makeFile(file, index);
  }
  return join(folder, name);
}

const fileOf = (name, index) =>
  join(folder, name, `.pulumi/stacks/project-${index % 100}/stack-${index}.json`);

/** Forty checkpoints of 120 to 900 kB, 500 kB on average. */
function checkpoints() {
  return Array.from({ length: 40 }, (_, seed) => {
    const { deployment } = JSON.parse(generateState({ seed, bytes: 110e3 + seed * 20e3, indent: 0 }));
    return JSON.stringify({ version: 3, checkpoint: { stack: `production-${seed}`, latest: deployment } });
  });
}

/** Runs Node on some of the cores that this process may use. */
function nodeOn(cores, ...args) {
  const allowed = /Cpus_allowed_list:\s*(\S+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
  const numbers = allowed.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  const options = { env: { PATH: process.env.PATH }, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 };
  return execFileSync("taskset", ["-c", numbers.slice(0, cores).join(), process.execPath, ...args], options);
}

const scanArguments = (target) => [CLI, "scan", target, "--schema", schema];

const peakOf = (...args) => peakMemory((...flags) => nodeOn(2, ...flags, ...args));

/** The peak of a process that does nothing but hold the fleet's findings, some times over. */
function peakOfFindings(times) {
  const hold = `const text = fs.readFileSync(process.argv[1], "utf8");
    globalThis.held = Array.from({ length: ${times} }, () => JSON.parse(text).stacks);`;
  return peakOf("-e", hold, report);
}

export default async function* ({ short }) {
  const work = "`destale scan`, 2,000 stacks, 1 GB, two cores";
  const peer = "one Node process that parses and walks them";
  if (process.platform !== "linux" || availableParallelism() < 2) {
    return yield { work, peer, skipped: "needs Linux and two cores" };
  }
  const states = checkpoints();
  const fleet = backend("fleet", STACKS, (file, index) => writeFileSync(file, states[index % states.length]));
  const tenfold = backend("tenfold", STACKS * 10, (file, index) =>
    linkSync(fileOf("fleet", index % STACKS), file),
  );
  writeFileSync(schema, JSON.stringify(SCHEMA));
  execFileSync("sync", ["-f", folder]);

  writeFileSync(report, nodeOn(2, ...scanArguments(fleet), "--json"));
  const { stacks } = JSON.parse(readFileSync(report));
  const staleIn = ({ findings }) =>
    new Set(findings.filter(({ verdict }) => verdict === "strip").map(({ urn }) => urn)).size;
  const stale = stacks.reduce((total, stack) => total + staleIn(stack), 0);
  const plainScan = timed(() => equal(Number(nodeOn(2, PEER, fleet)), stale));
  const { theirs } = takingTurns({ theirs: plainScan }, short ? 1 : 3);
  const scanOn = (cores) => timed(() => nodeOn(cores, ...scanArguments(fleet)));
  const { one, two } = takingTurns({ one: scanOn(1), two: scanOn(2) }, short ? 4 : 10);
  yield faster(work, peer, two, theirs, 8);
  yield faster(work, "itself on one core", two, one, 1.6);

  const used = peakOf(...scanArguments(fleet));
  yield memoryRow("`destale scan`, 2,000 stacks, peak memory", "400 MB", used, 400e6);
  const allowed = used + peakOfFindings(10) - peakOfFindings(1);
  yield memoryRow(
    "`destale scan`, 20,000 stacks, peak memory",
    "that of 2,000 plus the further findings",
    peakOf(...scanArguments(tenfold)),
    allowed,
  );
}
