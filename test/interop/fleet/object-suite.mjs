// What holds on every object store, tested on its emulator and beside the real Pulumi CLI.

import { deepEqual, equal, match, notDeepEqual, ok } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import { openStorage } from "../../../dist/backends/self-managed/store.js";
import { seeded } from "../../support/random.mjs";
import { listen, refuse } from "../../support/s3.mjs";
import { checkpoint, CLEAN, STALE, stackNames, Workspace } from "../../support/stacks.mjs";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { PULUMI, pulumiEnvironment } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";
import { inBatches } from "./object-servers.mjs";
import * as upgrade from "./upgrade.mjs";

const passOn = async (_, response, pass) => response.end(await pass());

/** A backend under a prefix of its own, which destale reaches through a proxy that a test can steer. */
export class Backend {
  /** Gets each request, and a function that passes it on and gives the answer's body. */
  meddle = passOn;
  space = new Workspace();

  static async start(server, prefix, names = []) {
    const backend = Object.assign(new Backend(), { server, prefix, names });
    await inBatches(names, (name) => server.put(backend.keyOf(name), checkpoint(name, STALE)));
    const port = await listen((request, response) =>
      backend.relay(request, response).catch(() => response.destroy()),
    );
    // Nothing on this PATH is Pulumi.
    Object.assign(backend.space.env, server.env(port), { PATH: "/nowhere" });
    return Object.assign(backend, { url: server.url(`bucket/${prefix}`, port) });
  }

  async relay(request, response) {
    const { method, url, headers } = request;
    const body = await buffer(request);
    const target = { host: "127.0.0.1", port: this.server.port, method, headers };
    const pass = (moreHeaders) =>
      new Promise((resolve, reject) => {
        const passed = forward({ ...target, path: this.server.withSmallPages?.(url) ?? url }, (answer) => {
          response.writeHead(answer.statusCode, { ...answer.headers, ...moreHeaders });
          resolve(buffer(answer));
        });
        passed.on("error", reject).end(body);
      });
    // Google's uploads name their key at the start of the body.
    const about =
      decodeURIComponent(url) + (/"name":"([^"]*)"/.exec(method === "POST" ? body : "")?.[1] ?? "");
    await this.meddle({ method, url, headers, body, about }, response, pass);
  }

  keyOf(name) {
    return `${this.prefix}/.pulumi/stacks/${name}.json`;
  }

  keys(folder) {
    return this.server.keys(`${this.prefix}/.pulumi/${folder}/`);
  }

  /** The set of what the stacks hold: "old", "new", or anything else as it is. */
  async ages() {
    const ageOf = (name, text) =>
      ({ [checkpoint(name, STALE)]: "old", [checkpoint(name, CLEAN)]: "new" })[text] ?? text;
    return new Set(
      await inBatches(this.names, async (name) =>
        ageOf(name, String(await this.server.get(this.keyOf(name)))),
      ),
    );
  }

  migrate(options) {
    return this.space.json(["migrate", this.url, "--yes"], options);
  }
}

export function testObjectStore(server) {
  server.install();
  isolate();
  test.before(() => server.start());

  test("a broken upgrade passes after a migration, a rollback is exact, and each side's lock stops the other", async () => {
    const backend = await Backend.start(server, "real");
    const direct = server.url("bucket/real");
    const project = await upgrade.brokenByUpgrade(
      { ...server.env(), PULUMI_BACKEND_URL: direct },
      upgrade.SEALED,
    );
    const stored = () => server.get(backend.keyOf("shop/dev"));
    const before = await stored();
    let meanwhile;
    backend.meddle = async (request, response, pass) => {
      if (server.isConditional(request)) meanwhile ??= await project.tryPulumi("up", "--skip-preview");
      response.end(await pass());
    };
    Object.assign(backend.space, { schema: schemaFile(acmeSchema(2)) });
    const env = { PULUMI_CONFIG_PASSPHRASE: project.env.PULUMI_CONFIG_PASSPHRASE };
    deepEqual((await backend.migrate({ env })).statuses, { "shop/dev": "migrated" });
    match(meanwhile.output, /currently locked[^]*destale-/);
    notDeepEqual(await stored(), before);
    equal((await backend.space.run(["rollback", "latest", "--yes"])).status, 0);
    deepEqual(await stored(), before);

    equal((await backend.migrate({ env })).status, 0);
    await upgrade.expectCured(project);
    await upgrade.expectSkippedWhileDeploying(project, [direct], { major: 2, resources: upgrade.SEALED });
  });

  test("a listing of many pages is whole, under a prefix that needs escaping", async () => {
    const backend = await Backend.start(server, "a b+c(ü)", stackNames(server.withSmallPages ? 20 : 1010));
    const env = server.signature && {
      AZURE_STORAGE_KEY: "",
      AZURE_STORAGE_SAS_TOKEN: `?${server.signature}`,
    };
    let listings = 0;
    backend.meddle = (request, ...rest) => (
      (listings += request.url.includes("prefix=")),
      passOn(request, ...rest)
    );
    const { statuses } = await backend.space.json(["scan", backend.url], { env });
    deepEqual(statuses, Object.fromEntries(backend.names.map((name) => [name, "stale"])));
    ok(listings > 1);
    equal((await backend.space.run(["migrate", backend.url, "--yes", "--stack", "s1"])).status, 0);
  });

  test("dropped connections and 503s leave each stack old or new, a rerun finishes, and a rollback is exact", async () => {
    const backend = await Backend.start(server, "flaky", stackNames(30));
    const random = seeded(1);
    const loseAnswer = (response, pass) => pass().then(() => response.destroy());
    const faults = [
      (response) => refuse(response, 503, "SlowDown"),
      (response) => response.destroy(),
      loseAnswer,
      (response, pass) =>
        pass().then((body) => response.write(body.subarray(0, body.length >> 1), () => response.destroy())),
    ];
    // One stack is written, and from then on nothing about it gets through, not even its unlock.
    let outage = false;
    backend.meddle = async (request, response, pass) => {
      const victim = request.about.includes("p3/s10");
      if (victim && outage) refuse(response, 403, "AccessDenied");
      else if (victim && server.isConditional(request)) await loseAnswer(response, pass, (outage = true));
      else if (random.chance(0.1)) await random.pick(faults)(response, pass);
      else response.end(await pass());
    };
    const { status, statuses } = await backend.migrate();
    deepEqual([status, backend.names.filter((name) => statuses[name] !== "migrated")], [1, ["p3/s10"]]);
    equal((await backend.keys("locks")).length, 1);

    backend.meddle = passOn;
    deepEqual(
      [(await backend.migrate()).status, await backend.ages(), await backend.keys("locks")],
      [0, new Set(["new"]), []],
    );
    // From a machine that has no logs, and not through the proxy.
    const rollback = (...args) =>
      new Workspace().run(["rollback", ...args, "--backend", server.url("bucket/flaky")], {
        env: server.env(),
      });
    match((await rollback()).stdout, /^\S+ {2}\S+ {2}finished {2}30 stacks/);
    deepEqual([(await rollback("latest", "--yes")).status, await backend.ages()], [0, new Set(["old"])]);
  });

  test("a kill after each kind of write leaves every stack whole, and a rerun finishes", async () => {
    const backend = await Backend.start(server, "kills", stackNames(6));
    const steps = ["runs-v1/", "locks/", "backups-v1/", "stacks/"];
    for (const [args, age] of [
      [["migrate", backend.url], "new"],
      [["rollback", "latest"], "old"],
    ]) {
      // A rollback makes no backup.
      for (const step of steps.filter((each) => age === "new" || each !== "backups-v1/")) {
        const running = backend.space.run([...args, "--yes", "--concurrency", "2"]);
        backend.meddle = async ({ method, about }, response, pass) => {
          const body = await pass();
          if (method !== "GET" && about.includes(step)) running.child.kill("SIGKILL");
          else response.end(body);
        };
        equal((await running).signal, "SIGKILL", step);
        deepEqual(
          [...(await backend.ages())].filter((each) => !["old", "new"].includes(each)),
          [],
        );
      }
      backend.meddle = passOn;
      const { status, stderr } = await backend.space.run([...args, "--yes"]);
      deepEqual([status, await backend.ages(), await backend.keys("locks")], [0, new Set([age]), []], stderr);
    }
  });

  test("a write that slips in past the lock is not overwritten, in the same key or in another", async () => {
    const backend = await Backend.start(server, "race", ["web/same", "web/other"]);
    backend.meddle = async (request, response, pass) => {
      if (server.isConditional(request)) await server.put(backend.keyOf("web/same"), "theirs");
      if (request.method !== "GET" && /locks.*other/.test(request.about))
        await server.put(`${backend.keyOf("web/other")}.gz`, gzipSync("theirs"));
      response.end(await pass());
    };
    const { stderr } = await backend.migrate();
    equal(stderr.match(/changed while destale was working/g).length, 2);
    deepEqual([await backend.ages(), await backend.keys("locks")], [new Set(["theirs", "old"]), []]);
  });

  test("a page from a gateway is not taken for a folder without locks, and a redirect is not followed", async () => {
    const backend = await Backend.start(server, "odd", ["web/page", "web/away"]);
    let followed = false;
    const location = `http://127.0.0.1:${await listen((_, response) => ((followed = true), response.end()))}/`;
    backend.meddle = (request, response, pass) => {
      if (/locks.*page/.test(request.about)) return response.end("<html>Please sign in</html>");
      if (server.isConditional(request)) return response.writeHead(307, { location }).end();
      return passOn(request, response, pass);
    };
    const { stderr } = await backend.migrate();
    match(stderr, /web\/page: cannot list on .*not a whole listing/);
    match(stderr, /web\/away: cannot write on .*HTTP 307/);
    deepEqual([followed, await backend.ages()], [false, new Set(["old"])]);
  });

  test("a state and its backup keep the state's content type, metadata and tags", async () => {
    const backend = await Backend.start(server, "settings", ["web/prod"]);
    const key = backend.keyOf("web/prod");
    await server.putWithSettings(key, checkpoint("web/prod", STALE));
    const before = await server.settings(key);
    match(JSON.stringify(before), /text\/x-state.*a b/);
    equal((await backend.migrate()).stderr, "");
    const [backup] = await backend.keys("destale/backups-v1");
    deepEqual(
      [await backend.ages(), await server.settings(key), await server.settings(backup)],
      [new Set(["new"]), before, before],
    );
  });

  test("records of any size are kept, listed, read and removed", async () => {
    Object.assign(process.env, server.env());
    const storage = await openStorage(server.url("bucket/records"));
    const contents = { empty: Buffer.alloc(0), large: randomBytes(9e6), small: Buffer.from("x") };
    for (const [name, bytes] of Object.entries(contents)) {
      await storage.keep(`runs/run/${name}`, [bytes], []);
      ok(bytes.equals(await storage.get(`runs/run/${name}`)), name);
    }
    for (let times = 0; times < 2; times++) await storage.remove("runs/run/small");
    const listed = await storage.list("runs/run/", () => true);
    deepEqual([(await storage.names("runs/")).folders, listed.map(({ size }) => size)], [["run"], [0, 9e6]]);
  });

  test("prune removes the backup of a stack that the CLI removed, and then the whole run", async () => {
    const backend = await Backend.start(server, "pruned", ["web/kept", "web/gone"]);
    await backend.migrate();
    await server.put(backend.keyOf("web/gone"), '{"version":3,"checkpoint":{}}');
    const env = {
      ...pulumiEnvironment(backend.space.path("home"), server.url("bucket/pruned")),
      ...server.env(),
    };
    equal((await backend.space.spawn(PULUMI, ["stack", "rm", "organization/web/gone"], { env })).status, 0);
    await backend.space.run(["prune", backend.url, "--gone", "--yes"]);
    match((await backend.keys("destale/backups-v1")).join(), /^[^,]*kept\.json$/);
    await backend.space.run(["prune", "--older-than", "0d", "--yes"]);
    deepEqual(await backend.keys("destale"), []);
    ok((await backend.keys("stacks/web")).includes(backend.keyOf("web/kept")));
  });

  test("a missing bucket is a clear error", async () => {
    const { status, stderr } = await new Workspace().run(["scan", server.url("absent")], {
      env: server.env(),
    });
    equal(status, 1);
    match(stderr, /^destale: \w+:\/\/absent: cannot list on .*HTTP 404\)\n$/);
  });
}
