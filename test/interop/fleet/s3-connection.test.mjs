// Credentials, proxies and certificates, side by side with the real CLI. Every server is on loopback.

import { deepEqual, equal, match } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { test } from "uvu";
import { temporaryFolder } from "../../support/places.mjs";
import { FakeS3 } from "../../support/s3.mjs";
import { checkpoint, CLEAN, STALE, Workspace } from "../../support/stacks.mjs";
import { PULUMI, pulumiEnvironment } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";

isolate();

const KEY = "stacks/web/prod.json";
const startS3 = () => FakeS3.start({ "meta.yaml": "version: 1\n", [KEY]: checkpoint("web/prod", STALE) });

function pulumiLs(space, url, env) {
  return space.spawn(PULUMI, ["stack", "ls", "--all"], {
    env: { ...pulumiEnvironment(temporaryFolder(), url), ...env },
  });
}

async function start(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.on("connection", (socket) => socket.unref()).address().port;
}

test("requests are signed with the keys that Pulumi signs with", async () => {
  const s3 = await startS3();
  const space = new Workspace({
    keys: "[team]\naws_access_key_id=of-profile\naws_secret_access_key=made-up\n",
  });
  const files = { AWS_SHARED_CREDENTIALS_FILE: space.path("keys") };
  const noKeys = { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" };
  const signers = () => [
    ...new Set(
      s3.requests.splice(0).map(({ headers }) => /Credential=([^/]*)/.exec(headers.authorization)[1]),
    ),
  ];
  for (const [url, env, signer] of [
    [s3.url, { ...files, AWS_PROFILE: "team" }, "made-up"],
    [`${s3.url}&profile=team`, files, "of-profile"],
    [s3.url, { ...files, ...noKeys, AWS_DEFAULT_PROFILE: "team" }, "of-profile"],
  ]) {
    await pulumiLs(space, url, env);
    deepEqual(signers(), [signer], "Pulumi");
    deepEqual([(await space.run(["scan", url], { env })).stderr, signers()], ["", [signer]]);
  }
});

test("HTTPS_PROXY, HTTP_PROXY and AWS_CA_BUNDLE lead to a bucket that only the proxy can reach", async () => {
  const s3 = await startS3();
  const space = new Workspace();
  const subject = ["-subj", "/CN=s3.test", "-addext", "subjectAltName=DNS:s3.test,IP:127.0.0.1"];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem";
  execFileSync("openssl", [...request.split(" "), ...subject], { cwd: space.folder, stdio: "ignore" });
  const [key, cert] = ["key.pem", "ca.pem"].map((name) => readFileSync(space.path(name)));
  const securePort = await start(https.createServer({ key, cert }, (...args) => s3.serve(...args)));
  const tunnels = new Set();
  const proxy = http.createServer((...args) => s3.serve(...args));
  proxy.on("connect", ({ url }, client) => {
    tunnels.add(url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    const server = connect(securePort, "127.0.0.1").unref();
    client
      .on("error", () => {})
      .pipe(server.on("error", () => {}))
      .pipe(client);
  });
  const address = `127.0.0.1:${await start(proxy)}`;
  const at = (endpoint) => s3.url.replace(/endpoint=[^&]*/, `endpoint=${endpoint}`);
  const env = { HTTPS_PROXY: address, AWS_CA_BUNDLE: "ca.pem" };

  const listed = await pulumiLs(space, at("https://s3.test"), env);
  match(listed.stdout + listed.stderr, /web\/prod +n\/a/);
  tunnels.clear();
  equal((await space.run(["migrate", at("https://s3.test"), "--yes"], { env })).stderr, "");
  deepEqual([s3.text(KEY), [...tunnels]], [checkpoint("web/prod", CLEAN), ["s3.test:443"]]);

  const scan = async (endpoint, env) => (await space.run(["scan", at(endpoint)], { env })).stderr;
  equal(await scan("http://s3.test", { http_proxy: `http://${address}` }), "");
  equal(await scan(`https://127.0.0.1:${securePort}`, env), "");
  equal(tunnels.size, 1, "loopback needs no proxy");
  match(await scan("https://s3.test", { HTTPS_PROXY: address }), /self.signed certificate/);
  match(
    await scan("https://s3.test", { ...env, AWS_CA_BUNDLE: "key.pem" }),
    /key.pem: it holds no certificate/,
  );
});

test.run();
