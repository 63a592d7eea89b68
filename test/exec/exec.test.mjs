// `destale exec` as a process, with shell scripts for the engine and its plugins.

import { deepStrictEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import { run } from "../interop/support/sandbox.mjs";
import { CLI, temporaryFolder } from "../support/places.mjs";
import { processesWith, until } from "../support/processes.mjs";

const testOnLinux = process.platform === "linux" ? test : test.skip;
const BINARY = "plugins/resource-acme-v1.0.0/pulumi-resource-acme";
const SHIM = `"$PULUMI_HOME/${BINARY}"`;

function workspace(files = {}) {
  const folder = temporaryFolder();
  const home = join(folder, `it's a "$home" é`);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text, { mode: 0o755 });
  }
  const env = { PATH: "/usr/bin:/bin", PULUMI_HOME: home, TEST_FOLDER: folder };
  const destale = (args, more) =>
    run(process.execPath, [CLI, "exec", ...args], { cwd: folder, env: { ...env, ...more }, detached: true });
  return {
    home,
    destale,
    exec: (script, more) => destale(["--", "bash", "-c", script], more),
    has: (name) => existsSync(join(folder, name)),
    read: (name) => readFileSync(join(folder, name), "utf8"),
    running: () => processesWith(`TEST_FOLDER=${folder}`),
    contents: () => contentsOf(home),
  };
}

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

test("the output and the exit status are the command's, and the count goes to standard error", async () => {
  const { destale, exec } = workspace();
  const { status, stdout, stderr } = await destale([
    "sh",
    "-c",
    'echo "$@"; exit 7',
    "sh",
    "--schema",
    "--help",
  ]);
  deepStrictEqual([status, stdout], [7, "--schema --help\n"]);
  equal(stderr, "destale: warning: no provider ran behind the proxy\ndestale: stripped 0 stale defaults\n");
  equal((await exec("kill -KILL $$")).status, 137);
});

test("a bad command or schema is an error, and nothing runs or stays", async () => {
  const { destale, has, home } = workspace({ "bad.json": '{"format": 1,}' });
  const missing = await destale(["--", "no-such-program"]);
  deepStrictEqual([missing.status, missing.stderr], [1, "destale: no-such-program: command not found\n"]);
  const bad = await destale(["--schema", join(home, "bad.json"), "--", "touch", "ran"]);
  equal(bad.status, 1);
  match(bad.stderr, /bad\.json: line 1, column 14/);
  equal(has("ran"), false);
  deepStrictEqual(readdirSync(home), ["bad.json"]);
});

test("a plugin keeps its arguments, input, environment, output and exit status, but not its port", async () => {
  const plugin = `#!/bin/bash
echo 4242; printf '[%s]' "$@"; cat; printenv TF_VAR_a-b line PULUMI_HOME PULUMI_CREDENTIALS_PATH
printf '\\377no line feed'; echo oops >&2; exit 9`;
  const { exec, home } = workspace({ [BINARY]: plugin });
  const script = `echo in | ${SHIM} 'a b' '' '$c' | cat; exit "\${PIPESTATUS[1]}"`;
  const { status, stdout, stderr } = await exec(script, { "TF_VAR_a-b": "odd", line: "mine" });
  const [port, ...rest] = stdout.split("\n");
  match(port, /^\d+$/);
  notEqual(port, "4242");
  deepStrictEqual(rest, ["[a b][][$c]in", "odd", "mine", home, "\ufffdno line feed"]);
  deepStrictEqual([status, stderr], [9, "oops\ndestale: stripped 0 stale defaults\n"]);
});

test("a plugin that prints no port is left to say what it says", async () => {
  const { exec } = workspace({ [BINARY]: '#!/bin/sh\nprintf "$1"' });
  const printed = ["", "cut short", " v1.0.0 \\\\\\nmore\\n", "\\n1\\n"];
  const { stdout } = await exec(printed.map((text) => `${SHIM} '${text}' | cat; printf '|'`).join(";"));
  equal(stdout, "|cut short| v1.0.0 \\\nmore\n|\n1\n|");
});

test("a provider on PATH gets a proxy too, and the host of dynamic providers does not", async () => {
  const plugin = "#!/bin/sh\necho 4242";
  const { exec, home } = workspace({
    "bin/pulumi-resource-acme": plugin,
    "bin/pulumi-resource-pulumi-nodejs": plugin,
  });
  const script = "pulumi-resource-acme | cat; pulumi-resource-pulumi-nodejs";
  match((await exec(script, { PATH: `/usr/bin:/bin:${home}/bin` })).stdout, /^(?!4242\n)\d+\n4242\n$/);
});

testOnLinux("the proxy listens on loopback alone", async () => {
  const { exec } = workspace({ [BINARY]: "#!/bin/sh\necho 4242; exec sleep 600" });
  const listeners = `grep -h ":$(printf %04X "$port") 0*:0000 0A" /proc/net/tcp /proc/net/tcp6`;
  const { stdout } = await exec(`read -r port < <(exec ${SHIM}); ${listeners}`);
  match(stdout, /^ *\d+: 0100007F:.*\n$/);
});

test("the home is all there, and keeps what the run adds", async () => {
  const before = {
    "credentials.json": "token",
    "workspaces/a.json": "a",
    [BINARY]: "#!/bin/sh",
    "plugins/resource-acme-v1.0.0/data": "data",
    "plugins/resource-redo-v1.0.0/old": "old",
    "plugins/language-go-v3.0.0/pulumi-language-go": "go",
    "plugins/resource-half-v1.0.0/file": "half",
    "plugins/resource-half-v1.0.0.partial": "",
  };
  const { exec, contents, home } = workspace(before);
  const { stdout, stderr } = await exec(`set -e; cd "$PULUMI_HOME"
    cat credentials.json "$PULUMI_CREDENTIALS_PATH/credentials.json" workspaces/a.json plugins/*acme*/data plugins/lang*/*
    ls plugins
    printf b >workspaces/b.json; mkdir logs; printf log >logs/one
    cd plugins; touch resource-acme-v1.0.0.lastused; rm -r resource-redo-v1.0.0 language-go-v3.0.0
    for name in resource-new-v2.0.0-rc.1 resource-redo-v1.0.0 resource-cut-v1.0.0; do mkdir $name; printf new >$name/new; done
    touch resource-cut-v1.0.0.partial`);
  equal(stdout, "tokentokenadatagolanguage-go-v3.0.0\nresource-acme-v1.0.0\nresource-redo-v1.0.0\n");
  const named = [...stderr.matchAll(/warning: (.*) was installed during the run/g)].map(
    ([, plugin]) => plugin,
  );
  deepStrictEqual(named, ["new 2.0.0-rc.1", "redo 1.0.0"]);
  delete before["plugins/resource-redo-v1.0.0/old"];
  deepStrictEqual(contents(), {
    ...before,
    "workspaces/b.json": "b",
    "logs/one": "log",
    "plugins/resource-new-v2.0.0-rc.1/new": "new",
    "plugins/resource-new-v2.0.0-rc.1.lock": "",
    "plugins/resource-redo-v1.0.0/new": "new",
    "plugins/resource-redo-v1.0.0.lock": "",
  });
  deepStrictEqual(readdirSync(home).sort(), ["credentials.json", "logs", "plugins", "workspaces"]);
});

const NEW = "plugins/resource-new-v1.0.0";
const INSTALL = `mkdir "$PULUMI_HOME/${NEW}" && printf ours >"$PULUMI_HOME/${NEW}/file"`;

test("a plugin that another job installed meanwhile is left as it is", async () => {
  const { exec, contents, home } = workspace();
  const theirs = `mkdir -p "$REAL/${NEW}" && printf theirs >"$REAL/${NEW}/file"`;
  equal((await exec(`${INSTALL} && ${theirs}`, { REAL: home })).status, 0);
  equal(contents()[`${NEW}/file`], "theirs");
});

testOnLinux("an install that is under way holds destale back, by the engine's lock", async () => {
  const { exec, contents, home, running } = workspace({ [`${NEW}/file`]: "half", [`${NEW}.partial`]: "" });
  const finish = `echo locked; read -r line; printf theirs >${NEW}/file; rm ${NEW}.partial`;
  const other = run("flock", [`${NEW}.lock`, "sh", "-c", finish], { cwd: home, stdio: "pipe" });
  await once(other.child.stdout, "data");
  const ours = exec(INSTALL);
  await until(() => ours.child.exitCode !== null || running().some(({ command }) => /^flock/.test(command)));
  const meanwhile = contents()[`${NEW}/file`];
  other.child.stdin.end("\n");
  equal(meanwhile, "half");
  deepStrictEqual([(await other).status, (await ours).status], [0, 0]);
  deepStrictEqual(contents(), { [`${NEW}/file`]: "theirs", [`${NEW}.lock`]: "" });
});

test("a signal reaches the command once, whether destale or its whole group gets it", async () => {
  const counter = `let heard = "";
    process.on("SIGINT", () => console.log((heard += "I")));
    process.on("SIGTERM", () => process.stdout.write(heard + "T", () => process.exit(5)));
    console.log("ready"); setInterval(() => {}, 1000);`;
  const running = workspace().destale(["--", process.execPath, "-e", counter]);
  let printed = "";
  running.child.stdout.on("data", (text) => (printed += text));
  const { pid } = running.child;
  for (const [after, target, signal] of [
    ["ready\n", pid, "SIGINT"],
    ["\nI\n", -pid, "SIGINT"],
    ["\nII\n", pid, "SIGTERM"],
  ]) {
    await until(() => printed.includes(after));
    process.kill(target, signal);
  }
  const { status, stdout, stderr } = await running;
  deepStrictEqual([status, stdout], [5, "ready\nI\nII\nIIT"]);
  match(stderr, /stripped 0/);
});

// Like the engine, `set -m` gives each plugin a process group. One of the two never prints a port.
const STUBBORN = '#!/bin/sh\ntrap "" INT TERM; sleep 600 & printf "$1"; touch "started$2"; wait';
const START_PLUGINS = `exec 2>/dev/null; set -m; ${SHIM} '4242\\n' 1 >port & ${SHIM} '' 2 >/dev/null & set +m
  until [ -s port -a -e started1 -a -e started2 ]; do sleep 0.05; done`;

testOnLinux("providers that the command leaves behind are stopped", async () => {
  const { exec, running } = workspace({ [BINARY]: STUBBORN });
  equal((await exec(`${START_PLUGINS}; kill -KILL $$`)).status, 137);
  await until(() => running().length === 0);
});

testOnLinux("when destale itself is killed, all is stopped, kept and removed just the same", async () => {
  const { exec, running, has, read, home } = workspace({ [BINARY]: STUBBORN });
  const { child } = exec(`${START_PLUGINS}; mkdir "$PULUMI_HOME/plugins/resource-new-v1.0.0"
    trap 'echo interrupted >heard; exit' INT; touch ready; while :; do sleep 0.05; done`);
  await until(() => has("ready"));
  ok(running().length >= 8);
  child.kill("SIGKILL");
  await until(() => running().length === 0);
  equal(read("heard"), "interrupted\n");
  deepStrictEqual(readdirSync(home), ["plugins"]);
  deepStrictEqual(readdirSync(join(home, "plugins")), [
    "resource-acme-v1.0.0",
    "resource-new-v1.0.0",
    "resource-new-v1.0.0.lock",
  ]);
});

test.run();
