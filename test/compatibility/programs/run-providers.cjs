// Loads stored providers from two files, as Pulumi's host does, and prints their answers.

const { readFileSync } = require("node:fs");

function load(file) {
  const exports = {};
  new Function("exports", "require", readFileSync(file, "utf8"))(exports, require);
  return exports.handler();
}

(async () => {
  const [typed, wrapped] = process.argv.slice(2).map(load);
  await typed.configure({ config: { get: () => undefined } });
  const { inputs } = await typed.check({}, { name: "box", lid: {}, __resourceName: "box" });
  const { id, outs } = await typed.create(inputs);
  const stale = { __defaults: ["overflow"], text: "hello", overflow: "wrap" };
  const answers = {
    inputs,
    created: { id, outs },
    unchanged: await typed.diff(id, outs, inputs),
    renamed: await typed.diff(id, outs, { ...inputs, name: "crate" }),
    updated: await typed.update(id, outs, { ...inputs, size: 2 }),
    read: await typed.read(id, outs),
    deleted: await typed.delete(id, outs).catch(({ message }) => message),
    wrappedDiff: await wrapped.diff("note", stale, stale),
    wrappedUpdate: await wrapped.update("note", stale, stale),
  };
  console.log(JSON.stringify(answers));
})();
