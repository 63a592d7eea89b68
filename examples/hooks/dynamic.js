// Version 2 as a dynamic resource: `new Note("motd", { path: "motd.txt", text: "hello" })`.

const pulumi = require("@pulumi/pulumi");
const { wrapDynamicProvider } = require("destale/hooks");
const { notes } = require("./notes");

const provider = wrapDynamicProvider(notes(2), require("./schema.json"));

exports.Note = class Note extends pulumi.dynamic.Resource {
  constructor(name, args, options) {
    super(provider, name, { ...args, bytes: undefined }, options);
  }
};
