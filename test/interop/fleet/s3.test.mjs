import { deepEqual, equal, match, ok } from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { request as forward } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as sdk from "@aws-sdk/client-s3";
import { test } from "uvu";
import { condaPrefix } from "../../support/conda.mjs";
import { temporaryFolder } from "../../support/places.mjs";
import { seeded } from "../../support/random.mjs";
import { listen, refuse, s3Url } from "../../support/s3.mjs";
import { checkpoint, CLEAN, STALE, stackNames, Workspace } from "../../support/stacks.mjs";
import { isolate } from "../support/sandbox.mjs";
import * as upgrade from "./upgrade.mjs";

const WEED = join(condaPrefix("seaweedfs=4.18"), "bin/weed");
isolate();

const PORT = 8333;
const FILER_PORT = 8888;
const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED } = new Workspace().env;
const AWS = { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED };
Object.assign(process.env, AWS, { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true" });
const client = new sdk.S3Client({
  endpoint: `http://127.0.0.1:${PORT}`,
  region: "us-east-1",
  forcePathStyle: true,
});
const Bucket = "bucket";

const put = (Key, Body) => client.send(new sdk.PutObjectCommand({ Bucket, Key, Body }));
const get = async (Key) =>
  (await client.send(new sdk.GetObjectCommand({ Bucket, Key }))).Body.transformToString();
const keys = async (Prefix) =>
  (await client.send(new sdk.ListObjectsV2Command({ Bucket, Prefix }))).Contents ?? [];

async function inBatches(items, work) {
  const results = [];
  for (let at = 0; at < items.length; at += 25)
    results.push(...(await Promise.all(items.slice(at, at + 25).map(work))));
  return results;
}

/** A proxy to the server. `meddle` gets each request, and a function that passes it on and gives the answer. */
function proxy(meddle) {
  return listen(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await buffer(request);
    const pass = () =>
      new Promise((resolve, reject) => {
        const passed = forward({ host: "127.0.0.1", port: PORT, method, path, headers }, async (answer) => {
          response.writeHead(answer.statusCode, answer.headers);
          resolve(await buffer(answer));
        });
        passed.on("error", reject).end(body);
      });
    await meddle(request, response, pass).catch(() => response.destroy());
  });
}

let server;

test.before(async () => {
  const folder = temporaryFolder();
  const credentials = [{ accessKey: AWS_ACCESS_KEY_ID, secretKey: AWS_SECRET_ACCESS_KEY }];
  writeFileSync(
    join(folder, "s3.json"),
    JSON.stringify({ identities: [{ name: "test", credentials, actions: ["Admin"] }] }),
  );
  const flags = [
    "-dir=.",
    "-ip=127.0.0.1",
    "-s3",
    "-s3.config=s3.json",
    "-master.volumeSizeLimitMB=64",
    "-volume.max=32",
  ];
  const quick = ["-master.electionTimeout=1s", "-master.telemetry=false", "-volume.minFreeSpace=0"];
  // Its parts meet at fixed socket names in /tmp, which no network namespace keeps apart.
  const ownTmp = ["--mount", "sh", "-c", 'mount --bind . /tmp && exec "$@"', "sh"];
  server = spawn("unshare", [...ownTmp, WEED, "server", ...flags, ...quick], {
    cwd: folder,
    env: { ...process.env, HOME: "/tmp", TMPDIR: "/tmp" },
    stdio: "ignore",
  });
  process.on("exit", () => server.kill("SIGKILL"));
  for (;;) {
    equal(server.exitCode, null, "seaweedfs has stopped");
    await client.send(new sdk.CreateBucketCommand({ Bucket })).catch(() => {});
    if (await put("ready", "yes").catch(() => false)) break;
    await sleep(200);
  }
  // Its sweep of empty folders can take a lock that was just written there (seaweedfs issue 10779).
  const headers = { "Seaweed-X-Amz-Allow-Empty-Folders": "true" };
  const kept = await fetch(`http://127.0.0.1:${FILER_PORT}/buckets/${Bucket}?tagging`, {
    method: "PUT",
    headers,
  });
  ok(kept.ok);
});

test.after(() => {
  client.destroy();
  server.kill("SIGKILL");
});

test("among more than 1,000 stacks, a broken upgrade passes after a migration, which locks Pulumi out", async () => {
  const project = await upgrade.brokenByUpgrade(
    { ...AWS, PULUMI_BACKEND_URL: s3Url(PORT, "bucket/large") },
    upgrade.SEALED,
  );
  await inBatches(stackNames(1050), (name) =>
    put(`large/.pulumi/stacks/${name}.json`, checkpoint(name, CLEAN)),
  );
  let meanwhile;
  const port = await proxy(async (request, response, pass) => {
    if (request.headers["if-match"]) meanwhile = await project.tryPulumi("up", "--skip-preview");
    response.end(await pass());
  });
  const { report, status } = await upgrade.destale(project, "migrate", s3Url(port, "bucket/large"), "--yes");
  deepEqual([status, report.stacks.length], [0, 1051]);
  deepEqual(
    report.stacks.filter((stack) => stack.status !== "clean").map(({ source }) => source),
    ["s3://bucket/large#shop/dev"],
  );
  match(meanwhile.output, /currently locked[^]*destale-/);
  await upgrade.expectCured(project);
  await upgrade.expectSkippedWhileDeploying(project, [s3Url(PORT, "bucket/large"), "--project", "shop"], {
    major: 2,
    resources: upgrade.SEALED,
  });
});

test("dropped connections and 503s leave each stack old or new, a rerun finishes, and a rollback is exact", async () => {
  const names = stackNames(60);
  const keyOf = (name) => `flaky/.pulumi/stacks/${name}.json`;
  await inBatches(names, (name) => put(keyOf(name), checkpoint(name, STALE)));
  const states = () =>
    inBatches(
      names,
      async (name) =>
        ({ [checkpoint(name, STALE)]: "old", [checkpoint(name, CLEAN)]: "new" })[await get(keyOf(name))],
    );

  const random = seeded(1);
  const faults = [
    (response) => refuse(response, 503, "SlowDown"),
    (response) => response.destroy(),
    (response, pass) => pass().then(() => response.destroy()),
    (response, pass) =>
      pass().then((body) => response.write(body.subarray(0, body.length >> 1), () => response.destroy())),
  ];
  // One stack is written, and from then on nothing about it gets through, not even its unlock.
  let outage = "armed";
  const port = await proxy(async (request, response, pass) => {
    const victim = request.url.includes("p3/s10");
    if (victim && outage === "armed" && request.headers["if-match"]) {
      outage = "on";
      await faults[2](response, pass);
    } else if (victim && outage === "on") faults[0](response);
    else if (outage !== "over" && random.chance(0.15)) await random.pick(faults)(response, pass);
    else response.end(await pass());
  });

  const space = new Workspace();
  const migrate = ["migrate", s3Url(port, "bucket/flaky"), "--yes"];
  const first = await space.json(migrate);
  deepEqual([first.status, first.statuses["p3/s10"]], [1, "failed"]);
  ok((await states()).every(Boolean));
  ok(Object.values(first.statuses).filter((status) => status === "migrated").length > 50);
  ok((await keys("flaky/.pulumi/locks/")).length > 0);

  outage = "over";
  const second = await space.json(migrate);
  deepEqual(
    [second.status, new Set(await states()), await keys("flaky/.pulumi/locks/")],
    [0, new Set(["new"]), []],
  );
  // From a machine that has no logs, and by another URL.
  const [elsewhere, backend] = [new Workspace(), ["--backend", s3Url(PORT, "bucket/flaky")]];
  match((await elsewhere.run(["rollback", ...backend])).stdout, /^\S+ {2}\S+ {2}finished {2}60 stacks/);
  equal((await elsewhere.run(["rollback", "latest", "--yes", ...backend])).status, 0);
  deepEqual(new Set(await states()), new Set(["old"]));
});

test("wrong credentials and a missing bucket are clear errors", async () => {
  const space = new Workspace();
  const denied = await space.run(["scan", s3Url(PORT)], { env: { AWS_SECRET_ACCESS_KEY: "another" } });
  match(
    denied.stderr,
    /^destale: s3:\/\/bucket\/team: cannot list on S3: .*SignatureDoesNotMatch, HTTP 403\)\n$/,
  );
  match((await space.run(["scan", s3Url(PORT, "absent")])).stderr, /NoSuchBucket/);
});

test.run();
