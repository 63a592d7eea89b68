// A provider of text files, in two versions. Version 2 changes the default of `mode`, and drops that
// of `header`. A stack made by version 1 gets both changes from a plain `pulumi up`.

const fs = require("node:fs");
const {
  attr,
  autoName,
  defineProvider,
  defineResource,
  requiresReplace,
  stringDefault,
} = require("destale/provider");

function write({ name, mode, header, text }) {
  fs.writeFileSync(name, header === undefined ? text : `# ${header}\n${text}`);
  fs.chmodSync(name, mode);
  return { bytes: fs.statSync(name).size };
}

function read(name) {
  if (!fs.existsSync(name)) return undefined;
  const [, header, text] = /^(?:# (.*)\n)?([^]*)$/.exec(fs.readFileSync(name, "utf8"));
  const { mode, size } = fs.statSync(name);
  return { name, header, text, mode: (mode & 0o777).toString(8), bytes: size };
}

const withDefault = (value) => ({ optional: true, computed: true, default: stringDefault.static(value) });

exports.files = (major) =>
  defineProvider({
    name: "files",
    version: `${major}.0.0`,
    resources: {
      File: defineResource({
        description: "A text file in the project's folder.",
        attributes: {
          name: attr.string({
            required: true,
            bridgeDefault: autoName(),
            planModifiers: [requiresReplace()],
          }),
          text: attr.string({ required: true }),
          mode: attr.string({
            description: "Permissions, in octal.",
            ...withDefault(major === 1 ? "644" : "600"),
          }),
          header: attr.string({
            description: "A comment for the first line.",
            ...(major === 1 && withDefault("generated")),
          }),
          bytes: attr.int64({ computed: true }),
        },
        create: (planned) => ({ id: planned.name, ...write(planned) }),
        read,
        update: (_id, planned) => write(planned),
        delete: (id) => fs.rmSync(id, { force: true }),
      }),
    },
  });
