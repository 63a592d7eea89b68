// A provider of text files, in two versions, that knows nothing of destale. Version 1 filled in
// `overflow`. Version 2 does not, and refuses it without a `width`: so it refuses version 1's stacks.

const fs = require("node:fs");

function write({ path, text, width, overflow }) {
  const lines = width ? text.match(new RegExp(`.{1,${width}}`, "g")) : [text];
  const content = overflow === "cut" ? lines[0] : lines.join("\n");
  fs.writeFileSync(path, content);
  return Buffer.byteLength(content);
}

/** In the shape of a dynamic provider: its methods get no URN. */
exports.notes = function (version) {
  function validate(inputs) {
    if (version >= 2 && inputs.overflow && !inputs.width)
      throw new Error('"overflow": "width" must be specified');
  }
  return {
    async check(_olds, news) {
      const filled = version === 1 && !news.overflow ? { overflow: "wrap" } : {};
      return { inputs: { ...news, ...filled, __defaults: Object.keys(filled) } };
    },
    async create(inputs) {
      return { id: inputs.path, outs: { ...inputs, bytes: write(inputs) } };
    },
    async diff(_id, olds, news) {
      validate(news);
      const changed = ["path", "text", "width"].filter((key) => olds[key] !== news[key]);
      if (news.width && olds.overflow !== news.overflow) changed.push("overflow");
      return { changes: changed.length > 0, replaces: changed.filter((key) => key === "path") };
    },
    async update(_id, _olds, news) {
      validate(news);
      return { outs: { ...news, bytes: write(news) } };
    },
    async read(id, props) {
      return fs.existsSync(id) ? { id, props: { ...props, bytes: fs.statSync(id).size } } : {};
    },
    async delete(id) {
      fs.rmSync(id, { force: true });
    },
  };
};

/** The same as a `pulumi.provider.Provider`. */
exports.notesPlugin = function (version) {
  const notes = exports.notes(version);
  return {
    version: `${version}.0.0`,
    check: (_urn, olds, news) => notes.check(olds, news),
    create: (_urn, inputs) => notes.create(inputs),
    diff: (id, _urn, olds, news) => notes.diff(id, olds, news),
    update: (id, _urn, olds, news) => notes.update(id, olds, news),
    read: (id, _urn, props) => notes.read(id, props),
    delete: (id) => notes.delete(id),
  };
};
