import { remembered } from "../base/remembered";
import { azureTokens } from "../clouds/azure";
import { type Authorize, bearer } from "../clouds/http";
import { structMember } from "../pulumi/member-names";
import { ask, cannotOpen, checkOptions, type KeyService } from "./key-service";

const KEY_NAME = /^[a-z\d-]+\.(vault\.(?:azure\.net|azure\.cn|usgovcloudapi\.net))\/keys\/[\w-]+(?:\/\w+)?$/i;
const API_VERSION = "7.4";

/** One token serves all the vaults of a cloud. */
const byDomain = new Map<string, Authorize>();

export const service: KeyService = {
  async unwrap(url, wrapped) {
    checkOptions(url, (name) => name === "algorithm");
    const domain = KEY_NAME.exec(url.name)?.[1]?.toLowerCase();
    if (!domain)
      throw cannotOpen(
        "its URL is not of the form azurekeyvault://VAULT.vault.azure.net/keys/KEY, and a state may not choose where a token goes",
      );
    // Pulumi stores the key in one more layer of base64url, which some of its releases left out.
    const text = wrapped.toString("latin1");
    const value = /^[\w-]+$/.test(text) ? text : wrapped.toString("base64url");
    const answer = await ask({
      connect: () => ({
        authorize: remembered(byDomain, domain, () => bearer(azureTokens(`https://${domain}/.default`))),
      }),
      url: `https://${url.name}/decrypt?api-version=${API_VERSION}`,
      body: { alg: url.options.get("algorithm") || "RSA-OAEP-256", value },
      permission: "the key permission Decrypt",
    });
    return structMember(answer, "value");
  },
};
