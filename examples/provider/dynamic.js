// The same definition as a dynamic resource: `new File("motd", { text: "hello" })`.

const pulumi = require("@pulumi/pulumi");
const { dynamicArguments } = require("destale/provider");
const { files } = require("./files");

exports.File = class File extends pulumi.dynamic.Resource {
  constructor(name, args, options) {
    super(...dynamicArguments(files(2), "File", name, args), options);
  }
};
