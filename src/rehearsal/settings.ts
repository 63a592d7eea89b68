// How a plugin is configured for a rehearsal. Of a stored provider it gets only what places a resource, such
// as the region: with another one, every resource would seem to move. It never gets the credentials.

import { own } from "../base/objects";
import { MARK_UUID } from "../plugins/sandbox/environment";
import type { Struct } from "../pulumi/protocol/struct";
import { opened } from "../pulumi/special-values";
import type { Resource } from "./state/resources";
import type { TargetPlugin } from "./types";

/** Stands for the address of the sandbox's stub server, which is known only inside it. */
export const STUB = "{stub}";

const MADE_UP = "destale-rehearsal";

/**
 * Made-up credentials, and the switches that keep a plugin from checking them. Pulumi's own checks run in
 * CheckConfig, which a rehearsal does not call.
 */
const OFFLINE: Record<string, Struct> = {
  aws: {
    region: "us-east-1",
    accessKey: MADE_UP,
    secretKey: MADE_UP,
    maxRetries: 1,
    skipCredentialsValidation: true,
    skipMetadataApiCheck: true,
    skipRegionValidation: true,
    skipRequestingAccountId: true,
  },
  gcp: { project: MADE_UP, accessToken: MADE_UP, skipRegionValidation: true },
  azure: {
    features: {},
    subscriptionId: MARK_UUID,
    tenantId: MARK_UUID,
    clientId: MARK_UUID,
    useCli: false,
    useMsi: true,
    msiEndpoint: `${STUB}/token`,
    skipProviderRegistration: true,
  },
};

/** A provider may have had these from its environment. Its resources' outputs then tell what they were. */
const PLACES = ["region", "zone", "project"];

const PLACING = [
  ...PLACES,
  "location",
  "environment",
  "features",
  "defaultTags",
  "ignoreTags",
  "defaultLabels",
  "addPulumiAttributionLabel",
  "pulumiAttributionLabelAdditionStrategy",
];

/**
 * The settings for the resources of one stored provider. A plugin that has no built-in ones and was given
 * none is not configured at all, since most would then ask for a token or call their API.
 */
export function settingsFor(
  { name, config }: TargetPlugin,
  stored: Struct,
  resources: () => Iterable<Resource>,
): Struct | undefined {
  const offline = own(OFFLINE, name);
  if (!offline && !config) return undefined;
  const placing = PLACING.flatMap((key) => (stored[key] ? [[key, opened(stored[key])] as const] : []));
  const lacking = PLACES.filter((key) => offline && !stored[key] && (name === "gcp" || key in offline));
  const inferred = lacking.length > 0 ? inferPlaces(lacking, resources()) : {};
  return { ...offline, ...inferred, ...config, ...Object.fromEntries(placing) };
}

/** For each setting, the commonest output among the resources that do not set it themselves. */
function inferPlaces(keys: readonly string[], resources: Iterable<Resource>): Struct {
  const votes = new Map(keys.map((key) => [key, new Map<string, number>()]));
  for (const { inputs, outputs } of resources) {
    const regionOfArn = typeof outputs.arn === "string" ? outputs.arn.split(":")[3] : undefined;
    for (const [key, counts] of votes) {
      const value = outputs[key] ?? (key === "region" ? regionOfArn : undefined);
      // Google gives some as links.
      const place = typeof value === "string" && inputs[key] == null && value.split("/").at(-1);
      if (place) counts.set(place, (counts.get(place) ?? 0) + 1);
    }
  }
  const winners = [...votes].flatMap(([key, counts]) => {
    const [first] = [...counts].sort((a, b) => b[1] - a[1]);
    return first ? [[key, first[0]] as const] : [];
  });
  return Object.fromEntries(winners);
}
