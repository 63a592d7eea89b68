// Calls the library as a program written against the first release does, and prints the results.

const { readFileSync } = require("node:fs");
const destale = require("destale");
const kit = require("destale/provider");
const { typed } = require("./providers.cjs");

const [schema, state] = process.argv.slice(2).map((file) => readFileSync(file));
const engine = destale.createEngine(destale.parseSchema(schema));
const type = "demo:index/cache:Cache";
const inputs = { __defaults: ["port", "strategy", "tier"], port: 6379, strategy: "ROTATE", tier: "basic" };
const asText = (result) => ({ ...result, bytes: Buffer.from(result.bytes).toString("latin1") });

function failureOf(work) {
  try {
    work();
  } catch (error) {
    const { name, code, line, column } = error;
    return { name, code, line, column, isOurs: error instanceof destale.DestaleError };
  }
}

(async () => {
  const results = {
    covers: [engine.covers(type), engine.covers("demo:index:Other")],
    strip: engine.strip(type, inputs, { all: true, ignoreChanges: ["strategy"] }),
    stripMsgpack: asText(
      engine.stripMsgpack(type, Buffer.from("\x82\xaa__defaults\x91\xa6engine\xa6engine\xa5redis", "latin1")),
    ),
    scan: engine.scan(state, { exclude: ["engine"] }),
    migrate: asText(engine.migrate(state, { adoptChanged: true })),
    setHashes: engine.setHashes(type, "rules", [{ port: 22, protocol: "tcp" }]),
    diff: engine.diff(type, inputs, { port: 1, zone: "b" }),
    plan: await destale.createEngine(kit.schemaOf(typed)).plan("shelf:index:Box", { name: "box" }),
    failure: failureOf(() => engine.scan(Buffer.from("{\n  nonsense"))),
    bundled: ["aws@5", "aws@6", "aws@7", "azure@4", "azure@5", "azure@6", "gcp@7", "gcp@8", "gcp@9"].filter(
      (name) => destale.bundledNames().includes(name),
    ),
    packageSchema: kit.packageSchema(typed),
  };
  console.log(JSON.stringify(results));
})();
