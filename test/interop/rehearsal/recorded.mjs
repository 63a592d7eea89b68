// Recorded stacks, and how to preview them on a stand-in.

import { readFileSync } from "node:fs";

/** What the oracle's program gives its provider, beside the region or project of the stack. */
export const MADE_UP = {
  aws: {
    ...{ accessKey: "made-up", secretKey: "made-up", maxRetries: "1", skipCredentialsValidation: "true" },
    ...{ skipMetadataApiCheck: "true", skipRegionValidation: "true", skipRequestingAccountId: "true" },
  },
  gcp: { accessToken: "made-up" },
};

/** The resources of one provider that a deployment manages. */
export function resourcesIn(file, provider) {
  const { resources } = JSON.parse(readFileSync(file, "utf8")).deployment;
  return resources.filter(
    ({ type, custom, external }) => type.startsWith(`${provider}:`) && custom && !external,
  );
}
