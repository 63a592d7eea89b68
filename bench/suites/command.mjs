// The command as a whole process.

import { equal, match, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, ROOT, temporaryFolder } from "../../test/support/places.mjs";
import { faster, race, slower } from "../measure.mjs";
import { rulesOf } from "../peers/plain-strip.mjs";
import { ifAvailable, jq, JQ_PROGRAM } from "../peers/programs.mjs";
import { memoryRow, peakMemory, takingTurns, timed } from "../processes.mjs";
import { generateState, SCHEMA } from "../workloads/state.mjs";

const folder = temporaryFolder();
const [state, schema, ours, theirs] = ["state.json", "schema.json", "ours.json", "theirs.json"].map((name) =>
  join(folder, name),
);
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

export default async function* (options) {
  const bytes = generateState({ bytes: 100e6 });
  writeFileSync(state, bytes);
  writeFileSync(schema, JSON.stringify(SCHEMA));

  const work = "`destale migrate`, 100 MB";
  const program = await ifAvailable(jq);
  if (program) {
    const contenders = { ours: timed(migrate, 3), jq: timed(() => runJq(program)) };
    const times = takingTurns(contenders, options.short ? 1 : 3);
    ok(
      readFileSync(ours).equals(readFileSync(theirs).subarray(0, -1)),
      "jq writes the same, and a line break",
    );
    yield faster(work, "jq 1.8", times.ours, times.jq, 12);
  } else yield { work, peer: "jq 1.8", skipped: "needs micromamba" };

  const memory = { work: `${work}, peak memory`, peer: "1.3 times the file plus 80 MB" };
  if (process.platform === "linux") {
    yield memoryRow(memory.work, memory.peer, peakMemory(migrate), 1.3 * bytes.length + 80e6);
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
