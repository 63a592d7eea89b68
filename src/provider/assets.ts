// What handlers need in order to work with `attr.asset` values.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Asset } from "../planning/builder/types";
import { FILE_SIGNATURES, SIGNATURE_KEY } from "../pulumi/special-values";

/** An asset's contents. A path is relative to the project's folder, where Pulumi starts the provider. */
export async function readAsset({ text = "", path, uri }: Asset, signal?: AbortSignal): Promise<Buffer> {
  if (path) return readFile(path, { signal });
  if (!uri) return Buffer.from(text);
  if (uri.startsWith("file:")) return readFile(new URL(uri), { signal });
  const response = await fetch(uri, { signal });
  if (!response.ok) throw new Error(`the asset's server answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** For `read` to say what the service holds. Only the hash is kept, which is all that a diff compares. */
export function assetOf(contents: string | Uint8Array): Asset {
  const signed = { [SIGNATURE_KEY]: FILE_SIGNATURES.asset };
  return { ...signed, hash: createHash("sha256").update(contents).digest("hex") };
}
