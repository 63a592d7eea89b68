// node bench/run.mjs [--short] [--check | --record] [SUITE]…
//   --short   fewer rounds of the same work
//   --check   fail when a ratio is half as good as docs/performance.md says, or a peer is missing
//   --record  write the median of three runs, and its chart, to docs/

import { fork } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { formatRow, HEADING, readRecord, writeRecord } from "./record.mjs";

const flag = { type: "boolean", default: false };
const { values: options, positionals } = parseArgs({
  options: { short: flag, check: flag, record: flag },
  allowPositionals: true,
});
const known = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(".mjs", ""));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`no suite is called ${unknown}: there are ${known.join(", ")}`);

/** Each suite has a process of its own, so that none inherits another's heap or compiled code. */
function runSuite(name) {
  const child = fork(new URL("suite.mjs", import.meta.url), [name, String(options.short)], {
    execArgv: ["--expose-gc"],
  });
  const rows = [];
  child.on("message", (row) => {
    rows.push(row);
    console.log(formatRow(row));
  });
  return new Promise((resolve, reject) => {
    child.on("close", (status) =>
      status === 0 ? resolve(rows) : reject(new Error(`the suite ${name} failed`)),
    );
  });
}

const recorded = readRecord();
const keyOf = ({ work, peer }) => `${work}, against ${peer}`;

function problemWith(row) {
  if (row.skipped) return `skipped: ${row.skipped}`;
  const record = recorded.find((each) => keyOf(each) === keyOf(row));
  if (!record) return "not in docs/performance.md: run `npm run bench -- --record`";
  const share = row.lower ? record.ratio / row.ratio : row.ratio / record.ratio;
  return share > 0.5 ? undefined : `${row.ratio.toPrecision(3)}, and ${record.ratio} was recorded`;
}

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}\n\n${HEADING}`);
const all = [];
for (const name of positionals.length > 0 ? positionals : known) {
  let rows = await runSuite(name);
  // A busy neighbour can spoil a run. A real loss shows in all three.
  for (let tries = 1; options.check && tries < 3 && rows.some(problemWith); tries++) {
    const again = await runSuite(name);
    rows = rows.map((row, index) => (problemWith(row) ? (again[index] ?? row) : row));
  }
  if (options.record) {
    const runs = [rows, await runSuite(name), await runSuite(name)];
    rows = rows.map((_, index) => runs.map((run) => run[index]).sort((a, b) => a.ratio - b.ratio)[1]);
    writeRecord(rows.filter((row) => !row.skipped));
  }
  all.push(...rows);
}

for (const row of options.check ? all.filter(problemWith) : []) {
  console.error(`FAIL ${keyOf(row)}: ${problemWith(row)}`);
  process.exitCode = 1;
}
