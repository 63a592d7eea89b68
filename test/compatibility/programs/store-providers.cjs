// Prints the code that Pulumi would put into a state for each dynamic provider.

const { runtime } = require("@pulumi/pulumi");
const { wrapDynamicProvider } = require("destale/hooks");
const { dynamicProvider } = require("destale/provider");
const { plain, plainSchema, typed } = require("./providers.cjs");

const codeOf = async (provider) => (await runtime.serializeFunction(() => provider)).text;

(async () => {
  const code = {
    typed: await codeOf(dynamicProvider(typed, "Box")),
    wrapped: await codeOf(wrapDynamicProvider(plain, plainSchema)),
  };
  console.log(JSON.stringify(code));
})();
