import { deepEqual, equal, match, ok } from "node:assert/strict";
import fs from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import { CLI } from "../support/places.mjs";
import { CLEAN, exported, filesIn, STALE, Workspace } from "../support/stacks.mjs";

const [OLD, NEW] = [exported(STALE), exported(CLEAN)];
const modeOf = (path) => fs.statSync(path).mode & 0o777;

test("a scan changes nothing, and --check tells stale from clean", async () => {
  const space = new Workspace({ "old.json": OLD, "new.json": NEW });
  const { status, statuses } = await space.json(["scan", ".", "--check"]);
  deepEqual([status, statuses], [2, { "new.json": "clean", "old.json": "stale" }]);
  equal((await space.run(["scan", "new.json", "--check"])).status, 0);
  deepEqual(filesIn(space.folder), { "new.json": NEW, "old.json": OLD });
  deepEqual(filesIn(space.env.HOME), {});
});

test("in place: through a link, with the mode kept, a backup, and nothing on a second run", async () => {
  const space = new Workspace({ "real/prod.json": OLD });
  fs.chmodSync(space.path("real/prod.json"), 0o640);
  fs.symlinkSync("real/prod.json", space.path("link.json"));
  const { status, report } = await space.json(["migrate", "link.json", "real", "--yes"]);
  deepEqual([status, report.stacks.length], [0, 1]);
  const { backup } = report.stacks[0];
  match(backup, /real\/prod\.json\.destale-v1-[\w-]+\.bak$/);
  deepEqual([space.read("link.json"), fs.readFileSync(backup, "utf8")], [NEW, OLD]);
  deepEqual([modeOf(space.path("real/prod.json")), modeOf(backup)], [0o640, 0o640]);
  ok(fs.lstatSync(space.path("link.json")).isSymbolicLink());

  const [files, logs] = [filesIn(space.folder), filesIn(space.env.HOME)];
  deepEqual((await space.json(["migrate", "real", "--yes"])).statuses, { "real/prod.json": "clean" });
  deepEqual([filesIn(space.folder), filesIn(space.env.HOME)], [files, logs]);
});

test("files keep the form that they were saved in", async () => {
  const forms = {
    "bom.json": (text) => `\ufeff${text}`,
    "crlf.json": (text) => text.replaceAll("\n", "\r\n"),
    "minified.json": (text) => JSON.stringify(JSON.parse(text)),
    "powershell.json": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  };
  const space = new Workspace({ "packed.json.gz": gzipSync(OLD) });
  for (const [name, form] of Object.entries(forms)) space.write(name, form(OLD));
  equal((await space.run(["migrate", ".", "--yes"])).status, 0);
  for (const [name, form] of Object.entries(forms))
    deepEqual(fs.readFileSync(space.path(name)), Buffer.from(form(NEW)), name);
  equal(gunzipSync(fs.readFileSync(space.path("packed.json.gz"))).toString(), NEW);
});

test("each bad file gets its cause and stays as it was, and the others go on", async () => {
  const bad = {
    "cut.json": [OLD.slice(0, 200), /line \d+, column \d+: invalid JSON: unexpected end/],
    // A whole frame, whose one block is not valid.
    "bad.json.zst": [Buffer.from("28b52ffd2005250000ffffffff", "hex"), /damaged or truncated zstd/],
    "empty.json": ["", /empty/],
    "twice.json": [OLD.replace('"port": 6379', '"strategy": 1'), /line \d+.*duplicate key/],
    "terraform.json": [
      '{"version":4,"terraform_version":"1.9.0","lineage":"x","resources":[]}',
      /a Terraform state/,
    ],
    "future.json": [OLD.replace('"version": 3', '"version": 9'), /unknown state version 9/],
    "pending.json": [exported(STALE, { pending_operations: [{ type: "creating" }] }), /pending operations/],
  };
  const space = new Workspace({ "good.json": OLD });
  for (const [name, [text]] of Object.entries(bad)) space.write(name, text);
  const { status, report, stderr } = await space.json(["migrate", ".", "absent.json", "--yes"]);
  equal(status, 1);
  for (const [name, [text, cause]] of Object.entries(bad)) {
    match(report.stacks.find(({ source }) => source === name).error, cause);
    deepEqual(fs.readFileSync(space.path(name)), Buffer.from(text));
  }
  match(stderr, /absent.json: no such file/);
  equal(space.read("good.json"), NEW);
});

test("a stack's name in place of a file gets advice", async () => {
  const { status, stderr } = await new Workspace({}).run(["scan", "dev"]);
  equal(status, 1);
  match(stderr, /dev: no such file or folder. If it is a stack, use `pulumi: --stack dev`/);
});

test("a file past the size limit is refused without being read", async () => {
  const space = new Workspace({ "huge.json": "" });
  fs.truncateSync(space.path("huge.json"), 2 ** 30 + 1);
  match((await space.run(["scan", "huge.json"])).stderr, /huge.json: larger than the limit of 1 GiB/);
});

test("a search passes over other JSON, hidden folders and node_modules, but a named file must be a state", async () => {
  const elsewhere = { "node_modules/a.json": OLD, ".git/b.json": OLD, "notes.txt": OLD };
  const space = new Workspace({ "deep/er/prod.json": OLD, "app/package.json": "{}", ...elsewhere });
  fs.symlinkSync("..", space.path("deep/loop"));
  const { status, statuses, stderr } = await space.json(["scan", "."]);
  deepEqual([status, statuses], [0, { "deep/er/prod.json": "stale" }]);
  match(stderr, /package.json: passed over/);
  match((await space.run(["scan", ".", "app/package.json"])).stderr, /package.json: not a Pulumi state/);
  const none = await space.run(["scan", "app"]);
  equal(none.status, 1);
  match(none.stderr, /no Pulumi state found/);
});

test("standard input goes to standard output, with the report on standard error", async () => {
  const { status, stdout, stderr } = await new Workspace().run(["migrate", "-", "--json"], { input: OLD });
  deepEqual([status, stdout, JSON.parse(stderr).stacks[0].status], [0, NEW, "migrated"]);
  const broken = await new Workspace().run(["migrate", "-"], { input: OLD.slice(0, -9) });
  deepEqual([broken.status, broken.stdout], [1, ""]);
});

test("a pipe is read as a stream, and a full standard output is an error", async () => {
  const space = new Workspace({ "prod.json": OLD });
  const destale = `"${process.execPath}" "${CLI}" migrate --schema "${space.schema}"`;
  await space.spawn("bash", ["-c", `${destale} <(cat prod.json) --out copy.json`]);
  deepEqual([space.read("copy.json"), modeOf(space.path("copy.json"))], [NEW, 0o600]);
  if (!fs.existsSync("/dev/full")) return;
  const full = await space.spawn("bash", ["-c", `${destale} - < prod.json > /dev/full`]);
  equal(full.status, 1);
  match(full.stderr, /no space left/);
});

test("--out mirrors a folder, clean states included, with each source's mode", async () => {
  const space = new Workspace({ "in/a/prod.json": OLD, "in/b/prod.json": NEW });
  fs.chmodSync(space.path("in/a/prod.json"), 0o600);
  equal((await space.run(["migrate", "in", "--out", "out"])).status, 0);
  deepEqual(filesIn(space.path("out")), { "a/prod.json": NEW, "b/prod.json": NEW });
  deepEqual([modeOf(space.path("out/a/prod.json")), space.read("in/a/prod.json")], [0o600, OLD]);
});

test("what would lose a state is refused before anything is written", async () => {
  const files = { "a/prod.json": OLD, "b/prod.json": OLD };
  const space = new Workspace(files);
  const refusals = [
    [["migrate", "a"], /no terminal to ask on: pass --yes/],
    [["migrate", "a", "--out", "./a"], /would overwrite the input/],
    [["migrate", "a", "b", "--out", "c"], /would both go to/],
    [["migrate", "-", "a"], /cannot all go to standard output/],
    [["scan", "a", "--html", "a/prod.json"], /is taken by a state/],
    [["scan", "a", "--plan", "b/prod.json"], /is taken by a state/],
    [["scan", "a", "--schema", "b/prod.json"], /b\/prod.json: .*schema/],
  ];
  await Promise.all(
    refusals.map(async ([args, message]) => {
      const { status, stderr } = await space.run(args);
      equal(status, 1, args.join(" "));
      match(stderr, message);
    }),
  );
  deepEqual(filesIn(space.folder), files);
});

test("a schema under a misspelt provider is refused, since the bundled one would judge beside it", async () => {
  const resources = { "aws:s3/bucket:Bucket": { attributes: {} } };
  const space = new Workspace({ "mine.json": JSON.stringify({ format: 1, provider: "AWS", resources }) });
  const { status, stderr } = await space.run(["scan", "a.json", "--schema", "mine.json"]);
  equal(status, 1);
  match(stderr, /mine.json: invalid schema at provider: "AWS" is not .* aws:s3\/bucket:Bucket/);
});

test.run();
