// The state of a resource that failed halfway travels in a trailer, which Node itself could not read at this size.

import { match, notEqual, ok } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { ROOT } from "../../support/places.mjs";
import { Project } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";

isolate();

const dist = (path) => `require(${JSON.stringify(join(ROOT, "dist", path))})`;

const PLUGIN = `#!${process.execPath}
  const { handle, serve } = ${dist("plugins/grpc/server.js")};
  const { RpcError } = ${dist("plugins/grpc/status.js")};
  const p = ${dist("pulumi/protocol/provider.js")};
  const inputProperties = { payload: { type: "string" } };
  const schema = JSON.stringify({ name: "acme", version: "2.0.0", resources: { "acme:index:Job": { inputProperties } } });
  serve([
    handle(p.GetPluginInfo, () => ({ version: "2.0.0" })),
    handle(p.GetSchema, () => ({ schema })),
    handle(p.Configure, () => ({})),
    handle(p.Check, ({ news }) => ({ inputs: news })),
    handle(p.Create, ({ news }) => {
      const value = { id: "job", properties: news, inputs: news, reasons: ["not ready"] };
      const status = { code: 2, message: "not ready", detail: { type: p.INIT_FAILED_TYPE, value } };
      throw new RpcError(2, "not ready", p.initFailedStatus.encode(status));
    }),
  ]).then(({ port }) => console.log(port));`;

test("a Node provider's failed Create keeps a partial state of 1 MB", async () => {
  const project = await Project.create();
  const plugin = join(project.home, "plugins/resource-acme-v2.0.0/pulumi-resource-acme");
  rmSync(plugin);
  writeFileSync(plugin, PLUGIN, { mode: 0o755 });
  const payload = randomBytes(750_000).toString("base64url");
  project.write(2, { job: { type: "Job", properties: { payload } } });
  const { status, output } = await project.tryPulumi("up", "--skip-preview");
  notEqual(status, 0);
  match(output, /not ready/);
  ok(project.resources().job.outputs.payload === payload);
});

test.run();
