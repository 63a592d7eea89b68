// A plugin for tests that need no Go: `node plugin.mjs LOG`. It writes down every call, and a resource's
// own values tell it how to behave.

import { appendFileSync } from "node:fs";
import { get } from "node:http";
import { isDeepStrictEqual } from "node:util";
import { handle, serve } from "../../dist/plugins/grpc/server.js";
import * as protocol from "../../dist/pulumi/protocol/provider.js";

const record = (method, request) =>
  appendFileSync(process.argv[2], `${JSON.stringify({ method, pid: process.pid, ...request })}\n`);

const isObject = (value) => typeof value === "object" && !Array.isArray(value);

/** The shapes that it insists on. It takes any shape of `loose`. */
const FITS = {
  listener: (value) => isObject(value) && typeof (value.port ?? "") === "string",
  hosts: Array.isArray,
  serial: (value) => typeof value === "string",
  size: (value) => typeof value === "number",
  cluster: (value) => typeof value === "string",
  label: (value) => typeof value === "string",
  frozen: isObject,
  fragile: isObject,
};

const waiting = [];

const TROUBLES = {
  crashes: () => process.exit(2),
  hangs: () => new Promise(() => {}),
  // The sandbox's stub stands in for every server.
  calls: () => new Promise((resolve) => get(process.env.HTTPS_PROXY, resolve)),
  gathers: () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) >= 4) waiting.forEach((go) => go());
    }),
  quotes(values) {
    const texts = Object.values(values).map((value) =>
      typeof value === "string" ? value : JSON.stringify(value),
    );
    const forms = texts.flatMap((text) => [text.toUpperCase(), `${text.slice(0, -2)}...`]);
    const encoded = values.password && Buffer.from(values.password).toString("base64");
    throw new Error(
      `cannot convert "password": ${JSON.stringify(JSON.stringify(values))} ${forms.join(" ")} ${encoded}`,
    );
  },
};

async function diff({ olds = {}, news = {} }) {
  await TROUBLES[olds.trouble]?.(olds);
  if ("strategy" in news) throw new Error('"strategy": "token" must be specified');
  for (const [key, value] of [...Object.entries(olds), ...Object.entries(news)]) {
    if (FITS[key]?.(value) === false) throw new Error(`${key} has the wrong shape`);
  }
  if (olds.fragile) process.exit(2);
  if (olds.frozen) return { changes: 2, replaces: ["frozen"] };
  if (olds.moves) return { changes: 2, hasDetailedDiff: true, detailedDiff: { [olds.moves]: { kind: 4 } } };
  const diffs = Object.keys(news).filter(
    (key) => key !== "__defaults" && !isDeepStrictEqual(olds[key], news[key]),
  );
  return { changes: diffs.length > 0 ? 2 : 1, diffs };
}

const ANSWERS = {
  Configure({ args }) {
    if (args.region === "nowhere") throw new Error("no such region: nowhere");
    return {};
  },
  DiffConfig: ({ olds }) =>
    olds.version === "0.1.0" ? { changes: 2, replaces: ["version"] } : { changes: 1 },
  Check: ({ news }) => ({
    inputs: { ...news, port: 6379, __defaults: ["port"] },
    failures: news.invalid ? [{ property: "invalid", reason: "is not an input" }] : [],
  }),
  Diff: diff,
};

const methods = Object.entries(protocol).filter(([, { path }]) => path?.startsWith(protocol.PROVIDER));
const { port } = await serve(
  methods.map(([name, method]) =>
    handle(method, (request) => {
      record(name, request);
      return ANSWERS[name]?.(request) ?? {};
    }),
  ),
);
record("start", { env: process.env });
console.log(port);
