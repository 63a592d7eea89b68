import type * as Crypto from "node:crypto";

/** A plain scan hashes and decrypts nothing, and should not pay for loading this. */
export function crypto(): typeof Crypto {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require("node:crypto") as typeof Crypto;
}

export function digest(algorithm: "sha256" | "md5", slices: readonly Uint8Array[]): Buffer {
  const hash = crypto().createHash(algorithm);
  for (const slice of slices) hash.update(slice);
  return hash.digest();
}

export function sha256(slices: readonly Uint8Array[]): string {
  return digest("sha256", slices).toString("hex");
}
