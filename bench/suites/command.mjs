// The command as a whole process.

import { equal, match, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, ROOT, temporaryFolder } from "../../test/support/places.mjs";
import { faster, race, slower } from "../measure.mjs";
import { rulesOf } from "../peers/plain-strip.mjs";
import { ifAvailable, jq, JQ_PROGRAM } from "../peers/programs.mjs";
import { generateState, SCHEMA } from "../workloads/state.mjs";

const folder = temporaryFolder();
const [state, schema, ours, theirs, peak] = [
  "state.json",
  "schema.json",
  "ours.json",
  "theirs.json",
  "peak.cjs",
].map((name) => join(folder, name));
const env = { PATH: process.env.PATH, DESTALE_HOME: folder };
const node = (...args) => execFileSync(process.execPath, args, { env, encoding: "utf8", stdio: "pipe" });

function migrate(...nodeFlags) {
  rmSync(ours, { force: true });
  return node(...nodeFlags, CLI, "migrate", state, "--schema", schema, "--out", ours);
}

function runJq(program) {
  const output = openSync(theirs, "w");
  const args = [
    "--indent",
    "4",
    "--argjson",
    "rules",
    JSON.stringify(rulesOf(SCHEMA)),
    "-f",
    JQ_PROGRAM,
    state,
  ];
  execFileSync(program, args, { stdio: ["ignore", output, "inherit"] });
  closeSync(output);
}

function timed(call) {
  const start = performance.now();
  call();
  return performance.now() - start;
}

export default async function* (options) {
  const bytes = generateState({ bytes: 100e6 });
  writeFileSync(state, bytes);
  writeFileSync(schema, JSON.stringify(SCHEMA));

  const work = "`destale migrate`, 100 MB";
  const program = await ifAvailable(jq);
  if (program) {
    const jqTime = Math.min(
      ...Array.from({ length: options.short ? 1 : 3 }, () => timed(() => runJq(program))),
    );
    const time = race({ ours: () => migrate() }, options).ours;
    ok(
      readFileSync(ours).equals(readFileSync(theirs).subarray(0, -1)),
      "jq writes the same, and a line break",
    );
    yield faster(work, "jq 1.8", time, jqTime, 12);
  } else yield { work, peer: "jq 1.8", skipped: "needs micromamba" };

  // The kernel's own figure for this process: getrusage would count the parent's pages before exec.
  writeFileSync(
    peak,
    'process.on("exit", () => console.log(require("fs").readFileSync("/proc/self/status", "utf8")))',
  );
  const memory = { work: `${work}, peak memory`, peer: "1.3 times the file plus 80 MB" };
  if (process.platform === "linux") {
    const used = /VmHWM:\s*(\d+)/.exec(migrate("--require", peak))[1] * 1024;
    const allowed = 1.3 * bytes.length + 80e6;
    const detail = [used, allowed].map((size) => `${Math.round(size / 1e6)} MB`).join(", ");
    yield { ...memory, ratio: used / allowed, goal: 1, lower: true, detail };
  } else yield { ...memory, skipped: "needs Linux" };

  const scan = () => node(CLI, "scan", join(ROOT, "examples/stack.json"));
  match(scan(), /authTokenUpdateStrategy/);
  equal(node("-e", "0"), "");
  const times = race({ scan, bare: () => node("-e", "0") }, options);
  yield slower(
    "`destale scan`, one small stack, bundled schemas",
    "`node -e 0`",
    times.scan,
    times.bare,
    2.5,
  );
}
