// Two providers, written against the first release. Like all in this folder, they must never be brought up to date.

const kit = require("destale/provider");

const { attr } = kit;
const filled = (value) => ({ optional: true, computed: true, default: value });

exports.typed = kit.defineProvider({
  name: "shelf",
  version: "1.0.0",
  resources: {
    Box: kit.defineResource({
      attributes: {
        name: attr.string({
          required: true,
          bridgeDefault: kit.autoName(),
          planModifiers: [kit.requiresReplace()],
        }),
        colour: attr.string(filled(kit.stringDefault.static("brown"))),
        size: attr.int64({ optional: true }),
        lid: attr.object({ locked: attr.bool(filled(kit.boolDefault.static(false))) }, { optional: true }),
        serial: attr.string({ computed: true, planModifiers: [kit.useStateForUnknown()] }),
      },
      create: (planned) => ({ id: planned.name, serial: "s-1" }),
      read: (id) => ({ name: id, colour: "faded", serial: "s-1" }),
      update: () => ({}),
      delete(id) {
        throw new Error(`asked to delete ${id}`);
      },
    }),
  },
});

/** It knows nothing of destale, and tells which inputs reached it. */
exports.plain = {
  create: async (inputs) => ({ id: "note", outs: inputs }),
  diff: async (_id, _olds, news) => ({ changes: true, replaces: Object.keys(news) }),
  update: async (_id, _olds, news) => ({ outs: news }),
};

exports.plainSchema = {
  format: 1,
  provider: "notes",
  complete: true,
  resources: {
    "notes:index:Note": {
      attributes: { text: { type: "string" }, overflow: { type: "string", formerDefaults: ["wrap"] } },
    },
  },
};
