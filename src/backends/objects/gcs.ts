import { randomUUID } from "node:crypto";
import { parsedOr } from "../../base/json";
import { isRecord } from "../../base/objects";
import { googleTokens } from "../../clouds/google";
import { bearer, HttpClient, type HttpResponse } from "../../clouds/http";
import { variable } from "../../clouds/variables";
import { digest } from "../../files/crypto";
import { type Bucket, ifMissing, Service, type ObjectSettings } from "./bucket";
import { type BucketUrl, endpointOf, queryOf } from "./url";

/** Pulumi uses the last two for nothing that reads or writes a state. */
const OPTIONS = ["anonymous", "access_id", "private_key_path", "universe_domain"];
const SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";
const LISTED_FIELDS = "kind,nextPageToken,prefixes,items(name,size,updated)";
/** Google would otherwise decompress an object that is marked as gzip, and these would not be its bytes. */
const AS_STORED = { "accept-encoding": "gzip" };

interface Listing {
  kind?: string;
  nextPageToken?: string;
  prefixes?: string[];
  items?: { name: string; size?: string; updated: string }[];
}

interface ObjectMetadata extends Record<string, unknown> {
  kmsKeyName?: string;
  acl?: ObjectSettings["acl"];
}

export function openGcs(url: BucketUrl): Bucket {
  url.allowOnly(OPTIONS);
  const emulator = variable("STORAGE_EMULATOR_HOST")?.replace(/^(?!https?:\/\/)/, "http://");
  const universe = variable("GOOGLE_CLOUD_UNIVERSE_DOMAIN") ?? "googleapis.com";
  const { origin } = endpointOf(emulator ?? `https://storage.${universe}`);
  const anonymous = url.flag("anonymous") || url.option("access_id") === "-" || emulator;
  const client = new HttpClient({ authorize: anonymous ? undefined : bearer(googleTokens(SCOPE)) });
  const gcs = new Service("Google Cloud Storage", client, explain);
  const objects = `/storage/v1/b/${url.bucket}/o`;
  const at = (key: string, query = ""): URL =>
    new URL(`${origin}${objects}/${encodeURIComponent(key)}${query}`);

  return {
    async list(prefix, shallow, pageToken) {
      const delimiter = shallow ? "/" : undefined;
      const query = queryOf({ prefix, delimiter, pageToken, fields: LISTED_FIELDS, prettyPrint: "false" });
      const answer = await gcs.ask("list", new URL(`${origin}${objects}?${query}`));
      const { kind, items, prefixes, nextPageToken } = jsonIn(answer) as Listing;
      if (kind !== "storage#objects") throw gcs.notAListing();
      return {
        objects: (items ?? []).map(({ name, size = 0, updated }) => ({
          key: name,
          size: Number(size),
          modified: Date.parse(updated),
        })),
        folders: prefixes ?? [],
        next: nextPageToken || undefined,
      };
    },

    get: (key) => gcs.ask("read", at(key, "?alt=media"), { headers: AS_STORED }).catch(ifMissing()),
    versionHeader: "x-goog-generation",

    async settingsOf(key) {
      const attributes = jsonIn(await gcs.ask("read", at(key, "?projection=full"))) as ObjectMetadata;
      const { name, kmsKeyName, acl, contentType, contentEncoding, cacheControl, metadata } = attributes;
      if (name !== key)
        throw new Error("cannot read on Google Cloud Storage: the answer is not the state's settings");
      return {
        // A write names a key, and Google takes its newest version.
        encryption: kmsKeyName
          ? { kmsKeyName: kmsKeyName.replace(/\/cryptoKeyVersions\/.*/, "") }
          : undefined,
        acl: acl?.length ? acl.map(({ entity, role }) => ({ entity, role })) : undefined,
        description: { contentType, contentEncoding, cacheControl, metadata },
      };
    },

    async put(name, bytes, { encryption, acl, description }, ifGenerationMatch) {
      const md5Hash = digest("md5", [bytes]).toString("base64");
      const boundary = randomUUID();
      const part = (type: string): string => `--${boundary}\r\ncontent-type: ${type}\r\n\r\n`;
      // Google takes an empty list for none, and would give the object the bucket's default.
      const predefinedAcl = acl?.length === 0 ? "private" : undefined;
      const attributes = JSON.stringify({
        ...description,
        name,
        acl: predefinedAcl ? undefined : acl,
        md5Hash,
      });
      const type = (description?.contentType as string | undefined) ?? "application/octet-stream";
      const head = `${part("application/json")}${attributes}\r\n${part(type)}`;
      const query = queryOf({
        uploadType: "multipart",
        ifGenerationMatch,
        predefinedAcl,
        ...encryption,
        fields: "name",
      });
      await gcs.ask("write", new URL(`${origin}/upload${objects}?${query}`), {
        method: "POST",
        headers: { "content-type": `multipart/related; boundary=${boundary}` },
        body: Buffer.concat([Buffer.from(head), bytes, Buffer.from(`\r\n--${boundary}--`)]),
      });
    },

    remove: (key) => gcs.ask("delete", at(key)).catch(ifMissing()),
  };
}

function jsonIn({ body }: HttpResponse): Record<string, unknown> {
  const value = parsedOr(String(body));
  return isRecord(value) ? value : {};
}

/** A refused download is answered in plain text. */
function explain(refusal: HttpResponse): { reason?: string; message?: string } {
  const { error } = jsonIn(refusal) as {
    error?: { message?: string; errors?: { reason?: string }[] | null };
  };
  const plain = /^[^<{]{1,500}$/.exec(String(refusal.body))?.[0];
  return { reason: error?.errors?.[0]?.reason, message: error?.message ?? plain };
}
