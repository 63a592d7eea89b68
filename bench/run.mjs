// node bench/run.mjs [--short] [--check | --record | --scale SHARE] [SUITE]…
//   SUITE     a file in suites/, without its ending. The default is all of them
//   --short   fewer rounds of the same work
//   --check   fail when a ratio is half as good as docs/performance.md says, or a peer is missing
//   --record  write the median of three runs, and its chart, to docs/
//   --scale   a share of the work, such as 0.05, to try a change quickly

import { fork } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { formatRow, HEADING, readRecord, writeRecord } from "./record.mjs";

const flag = { type: "boolean", default: false };
const { values: options, positionals } = parseArgs({
  options: { short: flag, check: flag, record: flag, scale: { type: "string", default: "1" } },
  allowPositionals: true,
});
if (!(options.scale > 0)) throw new Error("--scale takes a number above 0");
if (options.scale !== "1" && (options.check || options.record))
  throw new Error("only the full size has a record");

/** The table starts with the job as users run it. */
const FIRST = ["scan", "migrate", "s3", "large-file", "library", "hooks"];
const files = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(".mjs", ""));
const known = [...new Set([...FIRST, ...files])];
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`no suite is called ${unknown}: there are ${known.join(", ")}`);

/** Each suite has a process of its own, so that none inherits another's heap or compiled code. */
function runSuite(name) {
  const child = fork(new URL("suite.mjs", import.meta.url), [name, String(options.short), options.scale], {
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
  // A floor is the kernel's and the disk's time, so this ratio moves threefold between machines. Its work has a peer too.
  if (row.isFloor) return undefined;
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
  }
  all.push(...rows);
}

if (options.record)
  writeRecord(
    all.filter((row) => !row.skipped),
    positionals.length > 0,
  );

for (const row of options.check ? all.filter(problemWith) : []) {
  console.error(`FAIL ${keyOf(row)}: ${problemWith(row)}`);
  process.exitCode = 1;
}
