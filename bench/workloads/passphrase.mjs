// The recorded stacks, under a passphrase that the benchmark knows.

import { createCipheriv, pbkdf2, randomBytes } from "node:crypto";
import { promisify } from "node:util";

export const PASSPHRASE = "correct horse";
const SECRET = { "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270" };

/**
 * Gives a stack a salt of its own, as Pulumi does. Recorded secrets cannot be opened, so they get another
 * value. With `sealBlock`, the stack also gets a security group whose rules are one secret.
 */
export async function underPassphrase({ name, text }, { sealBlock = false } = {}) {
  const salt = randomBytes(8);
  const key = await promisify(pbkdf2)(PASSPHRASE, salt, 1_000_000, 32, "sha256");
  function seal(plain) {
    const nonce = randomBytes(12);
    const cipher = createCipheriv("aes-256-gcm", key, nonce);
    const sealed = Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    return `v1:${nonce.toString("base64")}:${sealed.toString("base64")}`;
  }
  const deployment = JSON.parse(text, (_, value) =>
    value?.ciphertext || value?.plaintext
      ? { ...SECRET, ciphertext: seal(value.plaintext ?? '"hidden"') }
      : value,
  );
  const state = { salt: `v1:${salt.toString("base64")}:${seal("pulumi")}` };
  deployment.secrets_providers = { type: "passphrase", state };
  if (sealBlock) {
    const { urn, provider, type: cacheType } = deployment.resources.at(-1);
    const type = "aws:ec2/securityGroup:SecurityGroup";
    const rules = [{ __defaults: ["self"], fromPort: 6379, protocol: "tcp", self: false, toPort: 6379 }];
    const inputs = { __defaults: [], ingress: { ...SECRET, ciphertext: seal(JSON.stringify(rules)) } };
    deployment.resources.push({
      urn: urn.replace(cacheType, type),
      custom: true,
      id: "sg-1",
      type,
      inputs,
      provider,
    });
  }
  return { name, text: JSON.stringify(deployment) };
}
