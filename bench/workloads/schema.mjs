// The target version of a made-up provider, `cloud`. Its former defaults are what the workloads hold.

const string = { type: "string" };
const int = { type: "int" };
const strings = { type: "list", element: string };
const tags = { type: "map", element: string };
const autoName = { type: "string", forceNew: true, bridgeDefault: true };
const live = (type, value) => ({ type, default: { value } });
const dropped = (type, value) => ({ type, default: "none", formerDefaults: [value] });

const rule = {
  cidr_blocks: strings,
  description: string,
  from_port: int,
  to_port: int,
  protocol: string,
  self: live("bool", false),
  audit_mode: dropped("string", "OFF"),
};

const attributesByName = {
  Rule: { ...rule, group_id: { type: "string", forceNew: true }, type: string },
  Group: {
    name: autoName,
    description: { type: "string", bridgeDefault: true },
    ingress: { type: "set", attributes: rule },
    network_id: string,
    revoke_on_delete: dropped("bool", false),
    tags,
  },
  Role: {
    name: autoName,
    trust_policy: string,
    max_session_duration: live("int", 3600),
    path: dropped("string", "/"),
  },
  Subnet: {
    zone: string,
    cidr_block: string,
    network_id: string,
    assign_address: dropped("bool", false),
    tags,
  },
  Template: {
    name: autoName,
    image_id: string,
    user_data: string,
    device: {
      type: "list",
      attributes: {
        device_name: string,
        volume: { type: "list", maxItems: 1, attributes: { size: int, kind: dropped("string", "standard") } },
      },
    },
  },
};

export const tokenOf = (name) => `cloud:index/${name.toLowerCase()}:${name}`;

export const SCHEMA = {
  format: 1,
  provider: "cloud",
  version: "7.0.0",
  complete: true,
  resources: Object.fromEntries(
    Object.entries(attributesByName).map(([name, attributes]) => [tokenOf(name), { attributes }]),
  ),
};
