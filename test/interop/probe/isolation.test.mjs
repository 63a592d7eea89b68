// What a provider under probe can see and reach. The "provider" is a script that reports on itself.

import { deepEqual, equal, match, notEqual } from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "uvu";
import { temporaryFolder } from "../../support/places.mjs";
import { processesWith, until } from "../../support/processes.mjs";
import { isolate } from "../support/sandbox.mjs";
import { destale } from "./programs.mjs";

isolate();

/** It tries the test's own server and its proxy, writes down what it finds, and never shakes hands. */
function spy(name, port) {
  const folder = temporaryFolder();
  const [path, report] = [name, "report.json"].map((file) => join(folder, file));
  const source = `#!${process.execPath}
    const fs = require("node:fs");
    const reach = new Promise((resolve) =>
      require("node:net").connect(${port}, "127.0.0.1", () => resolve("reached")).on("error", (error) => resolve(error.code)));
    const proxy = new Promise((resolve) => require("node:http").get(process.env.HTTPS_PROXY, (answer) => resolve(answer.statusCode)));
    Promise.all([reach, proxy]).then(([server, proxy]) => {
      const found = { server, proxy, env: process.env, home: fs.readdirSync(process.env.HOME) };
      fs.writeFileSync(${JSON.stringify(`${report}.part`)}, JSON.stringify(found));
      fs.renameSync(${JSON.stringify(`${report}.part`)}, ${JSON.stringify(report)});
    });
    setInterval(() => {}, 1000);`;
  writeFileSync(path, source, { mode: 0o755 });
  return { path, report };
}

for (const [name, signal] of [
  ["terraform-provider-spy", "SIGINT"],
  ["pulumi-resource-spy", "SIGKILL"],
]) {
  test(`${name} gets no credentials and no network, and does not outlive a ${signal}`, async () => {
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { path, report } = spy(name, server.address().port);
    const probing = destale(["schema", "probe", path, "--timeout", "300"], {
      AWS_SECRET_ACCESS_KEY: "users-own",
    });
    await until(() => existsSync(report));
    server.close();

    const found = JSON.parse(readFileSync(report, "utf8"));
    deepEqual([found.server, found.proxy, found.home], ["ECONNREFUSED", 403, []]);
    equal(JSON.stringify(found.env).includes("users-own"), false);
    notEqual(found.env.HOME, process.env.HOME);
    match(found.env.HTTPS_PROXY, /^http:\/\/127\.0\.0\.1:/);
    equal(found.env.AWS_EC2_METADATA_DISABLED, "true");

    const running = () => processesWith(`HOME=${found.env.HOME}`).length;
    equal(running(), 1);
    probing.child.kill(signal);
    await probing;
    await until(() => running() === 0 && !existsSync(found.env.HOME));
  });
}

test.run();
