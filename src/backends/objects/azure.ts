import { HttpClient, type HttpHeaders, type HttpResponse } from "../../clouds/http";
import { digest } from "../../files/crypto";
import { azureAccount } from "./azure-account";
import { type Bucket, headersLike, ifMissing, Service } from "./bucket";
import { type BucketUrl, pathOf, queryOf } from "./url";
import { elements, tagsIn, textOf } from "./xml";

const API_VERSION = { "x-ms-version": "2021-12-02" };
const DESCRIPTION_HEADERS = /^(content-(type|encoding)|cache-control|x-ms-meta-.*)$/;

export function openAzure(url: BucketUrl): Bucket {
  const { endpoint, signature, authorize } = azureAccount(url);
  const azure = new Service("Azure Blob Storage", new HttpClient({ authorize }), explain);
  const at = (key: string, query?: string): URL =>
    new URL(
      `${endpoint}/${url.bucket}${key && "/"}${pathOf(key)}?${[query, signature].filter(Boolean).join("&")}`,
    );
  const fetched = (action: "list" | "read", place: URL) => azure.ask(action, place, { headers: API_VERSION });

  return {
    async list(prefix, shallow, marker) {
      const delimiter = shallow ? "/" : undefined;
      const query = queryOf({ restype: "container", comp: "list", prefix, delimiter, marker });
      const xml = String((await fetched("list", at("", query))).body);
      if (!/<\/EnumerationResults>\s*$/.test(xml)) throw azure.notAListing();
      const objects = elements(xml, "Blob").map((each) => ({
        key: textOf(each, "Name") ?? "",
        size: Number(textOf(each, "Content-Length")),
        modified: Date.parse(textOf(each, "Last-Modified") ?? ""),
      }));
      const folders = elements(xml, "BlobPrefix").flatMap((each) => textOf(each, "Name") ?? []);
      return { objects, folders, next: textOf(xml, "NextMarker") };
    },

    get: (key) => fetched("read", at(key)).catch(ifMissing("BlobNotFound")),
    versionHeader: "etag",

    async settingsOf(key, headers) {
      const description = headersLike(DESCRIPTION_HEADERS, headers);
      if (Number(headers["x-ms-tag-count"]) > 0)
        description["x-ms-tags"] = tagsIn(String((await fetched("read", at(key, "comp=tags"))).body));
      return { encryption: headersLike(/^x-ms-encryption-scope$/, headers), description };
    },

    async put(key, body, { encryption, description = {} }, version) {
      const headers: HttpHeaders = { ...API_VERSION, ...encryption, "x-ms-blob-type": "BlockBlob" };
      // A plain Content-Encoding would be said of the request, and not of the blob.
      for (const [name, value] of Object.entries(description))
        headers[name.startsWith("x-ms-") ? name : `x-ms-blob-${name}`] = String(value);
      headers["content-md5"] = digest("md5", [body]).toString("base64");
      if (version) headers["if-match"] = version;
      await azure.ask("write", at(key), { headers, body });
    },

    async remove(key) {
      const headers = { ...API_VERSION, "x-ms-delete-snapshots": "include" };
      await azure.ask("delete", at(key), { headers }).catch(ifMissing("BlobNotFound"));
    },
  };
}

function explain({ headers, body }: HttpResponse): { reason?: string; message?: string } {
  const xml = String(body);
  return {
    reason: textOf(xml, "Code") ?? headers["x-ms-error-code"]?.toString(),
    message: textOf(xml, "Message"),
  };
}
