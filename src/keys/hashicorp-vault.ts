import { defined } from "../base/objects";
import type { HttpHeaders } from "../clouds/http";
import { authoritiesAt, variable } from "../clouds/variables";
import { structMember } from "../pulumi/member-names";
import { ask, cannotOpen, checkOptions, type KeyService, type KeyUrl } from "./key-service";

const ENGINE = /^\w[\w.@-]*(\/\w[\w.@-]*)*$/;
const KEY_NAME = /^\w[\w.@-]*$/;
/** No engine can be mounted there, and a path below them can have any ending. */
const VAULTS_OWN_PATHS = /(^|\/)(sys|auth|identity|cubbyhole)(\/|$)/i;

export const service: KeyService = {
  checkForCli: (url) => void pathOf(url),

  async unwrap(url, wrapped) {
    checkOptions(url, (name) => name === "engine");
    const path = pathOf(url);
    const server = variable("VAULT_SERVER_URL", "VAULT_ADDR") ?? "";
    if (!/^https?:/.test(server) || !URL.canParse(server))
      throw cannotOpen("set VAULT_ADDR to the http:// or https:// URL of your Vault");
    const headers = {
      "x-vault-request": "true",
      "x-vault-token": variable("VAULT_SERVER_TOKEN", "VAULT_TOKEN"),
      "x-vault-namespace": variable("VAULT_NAMESPACE"),
    };
    const answer = await ask({
      connect: () => ({ ca: authoritiesAt("VAULT_CACERT", variable("VAULT_CACERT")) }),
      url: `${server.replace(/\/+$/, "")}/v1/${path}`,
      headers: defined(headers) as HttpHeaders,
      body: { ciphertext: wrapped.toString() },
      permission: `"update" on ${path} (the token is read from VAULT_TOKEN)`,
    });
    return structMember(structMember(answer, "data"), "plaintext");
  },
};

/** The server is the user's own. The URL must not be able to reach any other call on it. */
function pathOf({ name, options }: KeyUrl): string {
  const engine = options.get("engine") || "transit";
  if (KEY_NAME.test(name) && ENGINE.test(engine) && !VAULTS_OWN_PATHS.test(engine))
    return `${engine}/decrypt/${name}`;
  throw cannotOpen(
    "its URL does not name a key in a transit engine, and a state may not choose where a token goes",
  );
}
