// A provider that uses what the example does not: config, secrets, sets, warnings and a partial failure.
// Its cloud is a JSON file.

const fs = require("node:fs");
const {
  attr,
  autoName,
  block,
  defineProvider,
  fromConfig,
  fromEnv,
  PartialFailure,
  stringDefault,
} = require("destale/provider");

const load = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {});
const save = (file, id, safe) => fs.writeFileSync(file, JSON.stringify({ ...load(file), [id]: safe }));

function write(planned, { client, inputs }) {
  const rules = planned.rules?.map((rule) => ({ ...rule, id: `r${rule.port}` }));
  const outputs = { rules, key: `key-of-${planned.name}` };
  save(client.cloud, planned.name, {
    state: { ...planned, ...outputs },
    pin: inputs.pin,
    retries: client.retries,
  });
  return outputs;
}

exports.vault = ({ tier = "basic", ...settings } = {}) =>
  defineProvider({
    name: "vault",
    version: "1.0.0",
    ...settings,
    config: {
      cloud: attr.string({ required: true, bridgeDefault: fromEnv("VAULT_CLOUD") }),
      region: attr.string(),
      retries: attr.int32(),
    },
    resources: {
      Safe: {
        attributes: {
          name: attr.string({ required: true, bridgeDefault: autoName() }),
          region: attr.string({ bridgeDefault: fromConfig("region") }),
          tier: attr.string({ optional: true, computed: true, default: stringDefault.static(tier) }),
          note: attr.string({ deprecated: "Nobody reads it." }),
          code: attr.string({ sensitive: true }),
          pin: attr.string({ writeOnly: true }),
          key: attr.string({ computed: true, sensitive: true }),
          jammed: attr.bool(),
          rules: block.set({
            port: attr.int32({ required: true }),
            protocol: attr.string({ optional: true, computed: true, default: stringDefault.static("tcp") }),
            id: attr.string({ computed: true }),
          }),
        },
        create(planned, context) {
          if (planned.jammed) throw new PartialFailure("the door is jammed", { id: planned.name });
          return { id: planned.name, ...write(planned, context) };
        },
        read: (id, _prior, { client }) => load(client.cloud)[id]?.state,
        update: (_id, planned, _prior, context) => write(planned, context),
        delete: (id, _state, { client }) => save(client.cloud, id, undefined),
      },
    },
  });
