// An S3 in memory, on loopback, for what a real server will not do on cue.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { md5 } from "./stacks.mjs";

const MODIFIED = "<LastModified>2026-01-01T00:00:00Z</LastModified>";

export const s3Url = (port, path = "bucket/team") =>
  `s3://${path}?endpoint=http://127.0.0.1:${port}&s3ForcePathStyle=true&region=us-east-1`;

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref().on("connection", (socket) => socket.unref());
  return server.address().port;
}

export function refuse(response, status, code) {
  response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);
  return true;
}

export class FakeS3 {
  /** By key, below `team/.pulumi/`. */
  objects = new Map();
  requests = [];
  /** So small that every listing has several pages. */
  pageSize = 2;
  /** Sees `{ method, key, headers, body }` first, and returns true if it has answered. */
  intercept = () => false;

  static async start(objects) {
    const s3 = new FakeS3();
    for (const [key, body] of Object.entries(objects)) s3.set(key, body);
    s3.port = await listen((request, response) =>
      s3.serve(request, response).catch(() => response.destroy()),
    );
    s3.url = s3Url(s3.port);
    return s3;
  }

  set(key, body, headers = {}) {
    this.objects.set(key, { body: Buffer.from(body), headers: { ...headers, etag: `"${md5(body)}"` } });
  }

  text(key) {
    return this.objects.get(key)?.body.toString();
  }

  keys(prefix) {
    return [...this.objects.keys()].filter((key) => key.startsWith(prefix));
  }

  async serve(incoming, response) {
    const { pathname, searchParams } = new URL(incoming.url, "http://s3");
    const key = decodeURIComponent(pathname).replace("/bucket/team/.pulumi/", "");
    const request = { method: incoming.method, key, headers: incoming.headers, body: await buffer(incoming) };
    this.requests.push(request);
    if (await this.intercept(request, response)) return;
    if (searchParams.has("list-type")) return response.end(this.page(searchParams));
    const object = this.objects.get(key);
    if (request.method === "GET" || request.method === "HEAD") {
      return object
        ? response.writeHead(200, object.headers).end(object.body)
        : refuse(response, 404, "NoSuchKey");
    }
    const condition = request.headers["if-match"];
    if (condition && condition !== object?.headers.etag) return refuse(response, 412, "PreconditionFailed");
    if (request.method === "PUT") this.set(key, request.body);
    else this.objects.delete(key);
    response.end();
  }

  page(query) {
    const prefix = query.get("prefix").replace("team/.pulumi/", "");
    const folderOf = (key) => key.slice(0, key.indexOf("/", prefix.length) + 1);
    const keys = this.keys(prefix).map((key) => (query.get("delimiter") && folderOf(key)) || key);
    const rest = [...new Set(keys)].sort().filter((key) => key > (query.get("continuation-token") ?? ""));
    const shown = rest.slice(0, this.pageSize);
    const contents = shown.map((key) =>
      this.objects.has(key)
        ? `<Contents><Key>team/.pulumi/${key}</Key><Size>${this.objects.get(key).body.length}</Size>${MODIFIED}</Contents>`
        : `<CommonPrefixes><Prefix>team/.pulumi/${key}</Prefix></CommonPrefixes>`,
    );
    const next = `<IsTruncated>true</IsTruncated><NextContinuationToken>${shown.at(-1)}</NextContinuationToken>`;
    return `<ListBucketResult>${contents.join("")}${rest.length > shown.length ? next : ""}</ListBucketResult>`;
  }
}
