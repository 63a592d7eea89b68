// A Pulumi plugin that answers from a description: node scripted-plugin.mjs DESCRIPTION.json

import { readFileSync } from "node:fs";
import { handle, serve } from "../../dist/plugins/grpc/server.js";
import { Check, GetMapping, GetPluginInfo, GetSchema } from "../../dist/pulumi/protocol/provider.js";

const { version, mapping, schema, defaults = {} } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const filled = Object.entries(defaults).map(([key, value]) => [
  key,
  value.replace(/\$(\w+)/, (_, name) => process.env[name]),
]);

const { port } = await serve([
  handle(GetPluginInfo, () => ({ version })),
  handle(GetMapping, () => ({ provider: "demo", data: Buffer.from(JSON.stringify(mapping)) })),
  handle(GetSchema, () => ({ schema: JSON.stringify(schema) })),
  handle(Check, () => ({ inputs: { ...Object.fromEntries(filled), __defaults: Object.keys(defaults) } })),
]);
console.log(port);
