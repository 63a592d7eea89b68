// node floor.cjs read|write FOLDER_OR_FILE: what no Node program can leave out. It starts and reads each
// state into one buffer. With `write` it also replaces the state by a flushed copy, 32 at a time.

const fs = require("node:fs");
const { promisify } = require("node:util");

process.env.UV_THREADPOOL_SIZE = "16";
const [command, target] = process.argv.slice(2);
const flush = promisify(fs.fsync);
const buffer = Buffer.allocUnsafeSlow(2 ** 28);
const inside = (folder) => fs.readdirSync(folder).map((name) => `${folder}/${name}`);
const paths = target.endsWith(".json")
  ? [target]
  : inside(`${target}/.pulumi/stacks`).flatMap((folder) =>
      inside(folder).filter((path) => path.endsWith(".json")),
    );

async function work() {
  for (let path; (path = paths.pop());) {
    const from = fs.openSync(path, "r");
    const length = fs.readSync(from, buffer);
    fs.closeSync(from);
    if (command === "read") continue;
    const to = fs.openSync(`${path}.tmp`, "wx");
    fs.writeSync(to, buffer, 0, length);
    await flush(to);
    fs.closeSync(to);
    fs.renameSync(`${path}.tmp`, path);
  }
}

for (let lane = 0; lane < 32; lane++) void work();
