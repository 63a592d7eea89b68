// The parts of Terraform's plugin protocols 5 and 6 that a probe uses.

import { type Greeting, launchPlugin, type Running } from "../../plugins/launch";
import { bool, bytes, int, mapOf, message, optional, repeated, string } from "../../pulumi/protocol/messages";
import { method } from "../../pulumi/protocol/method";

export enum Nesting {
  Single = 1,
  List,
  Set,
  Map,
  Group,
}

export const ERROR_SEVERITY = 1;

const dynamicValue = message({ msgpack: [1, bytes] });
const attributePath = message({ steps: [1, repeated(message({ name: [1, optional(string)] }))] });
const diagnostics = repeated(message({ severity: [1, int], summary: [2, string], detail: [3, string] }));
const schema = message({ version: [1, int], block: [2, bytes] });

/** Blocks stay bytes until they are needed: some resources nest hundreds of thousands of attributes. */
function protocol(version: 5 | 6) {
  const service = `/tfplugin${version}.Provider/`;
  const name = (in5: string, in6: string): string => service + (version === 5 ? in5 : in6);
  const attribute = message({
    name: [1, string],
    type: [2, string],
    required: [4, bool],
    optional: [5, bool],
    computed: [6, bool],
    sensitive: [7, bool],
    deprecated: [9, bool],
    // Protocol 5 has no nested attributes, and no field 0.
    nested: [version === 5 ? 0 : 10, optional(bytes)],
    writeOnly: [version === 5 ? 10 : 11, bool],
  });
  const nestedBlock = message({
    name: [1, string],
    block: [2, bytes],
    nesting: [3, int],
    minItems: [4, int],
    maxItems: [5, int],
  });
  return {
    block: message({
      attributes: [2, repeated(attribute)],
      blocks: [3, repeated(nestedBlock)],
    }),
    blockFlags: message({ deprecated: [6, bool] }),
    nestedType: message({ attributes: [1, repeated(attribute)], nesting: [3, int] }),
    GetSchema: method(
      name("GetSchema", "GetProviderSchema"),
      message({}),
      message({ provider: [1, schema], resources: [2, mapOf(schema)], diagnostics: [4, diagnostics] }),
    ),
    Configure: method(
      name("Configure", "ConfigureProvider"),
      message({ terraformVersion: [1, string], config: [2, dynamicValue] }),
      message({ diagnostics: [1, diagnostics] }),
    ),
    Validate: method(
      name("ValidateResourceTypeConfig", "ValidateResourceConfig"),
      message({ type: [1, string], config: [2, dynamicValue] }),
      message({ diagnostics: [1, diagnostics] }),
    ),
    UpgradeResourceState: method(
      `${service}UpgradeResourceState`,
      message({ type: [1, string], version: [2, int], state: [3, message({ json: [1, string] })] }),
      message({ upgraded: [1, dynamicValue], diagnostics: [2, diagnostics] }),
    ),
    PlanResourceChange: method(
      `${service}PlanResourceChange`,
      message({
        type: [1, string],
        prior: [2, dynamicValue],
        proposed: [3, dynamicValue],
        config: [4, dynamicValue],
      }),
      message({
        planned: [1, dynamicValue],
        requiresReplace: [2, repeated(attributePath)],
        diagnostics: [4, diagnostics],
        legacy: [5, bool],
      }),
    ),
  };
}

export type Protocol = ReturnType<typeof protocol>;

export interface RunningBinary extends Running {
  protocol: Protocol;
}

const HANDSHAKE = {
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "5,6",
  PLUGIN_MIN_PORT: "10000",
  PLUGIN_MAX_PORT: "25000",
};

/** go-plugin's handshake: the provider prints `1|5|unix|/path|grpc|` and serves there. */
const TERRAFORM: Greeting = {
  kind: "Terraform provider",
  absence: "it did not answer the handshake of plugin protocol 5 or 6",
  addressIn(line) {
    const [, network, place] = /^1\|[56]\|(unix|tcp)\|([^|]+)\|grpc/.exec(line) ?? [];
    if (!place) return undefined;
    return network === "unix" ? { path: place } : { port: Number(place.split(":").at(-1)) };
  },
};

export async function launchProvider(path: string, timeoutMs: number): Promise<RunningBinary> {
  const env = { ...process.env, ...HANDSHAKE };
  const running = await launchPlugin(path, [], { env, timeoutMs }, TERRAFORM);
  return { ...running, protocol: protocol(running.line.startsWith("1|5|") ? 5 : 6) };
}
