import { googleTokens } from "../clouds/google";
import { bearer } from "../clouds/http";
import { structMember } from "../pulumi/member-names";
import { ask, cannotOpen, checkOptions, type KeyService } from "./key-service";

const KEY_NAME = /^projects\/\w[\w.:-]*\/locations\/[\w-]+\/keyRings\/[\w-]+\/cryptoKeys\/[\w-]+$/;
const EXTRA_DATA = "additional_authenticated_data";

export const service: KeyService = {
  async unwrap(url, wrapped) {
    checkOptions(url, (name) => name === EXTRA_DATA);
    if (!KEY_NAME.test(url.name))
      throw cannotOpen("its URL is not of the form gcpkms://projects/…/locations/…/keyRings/…/cryptoKeys/…");
    const extraData = Buffer.from(url.options.get(EXTRA_DATA) ?? "", "base64url");
    const answer = await ask({
      connect: () => ({ authorize: bearer(googleTokens("https://www.googleapis.com/auth/cloudkms")) }),
      url: `https://cloudkms.googleapis.com/v1/${url.name}:decrypt`,
      body: {
        ciphertext: wrapped.toString("base64"),
        additionalAuthenticatedData: extraData.toString("base64"),
      },
      permission: "cloudkms.cryptoKeyVersions.useToDecrypt",
    });
    return structMember(answer, "plaintext");
  },
};
