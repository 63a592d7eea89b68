import type { Readable } from "node:stream";
import * as s3 from "@aws-sdk/client-s3";
import { hasCode, messageOf } from "../../base/errors";
import { checkSize } from "../../wasm/limits";
import { ownRoom, readStream } from "../../files/read";
import { PRIVATE, type Slices } from "../../files/write";
import { withRetries } from "../retry";
import { moved } from "../store";
import type { BlobStorage, BlobInfo, StoredState } from "./storage";
import { parseS3Url, type S3Location } from "./s3-url";

const CONNECT_TIMEOUT_MS = 10_000;
const SILENCE_TIMEOUT_MS = 60_000;

/** 409 is S3's answer to two conditional writes at once. */
const PASSING_STATUSES = [408, 409, 429, 500, 502, 503, 504];
const PASSING_CODES = [
  "ECONNRESET",
  "ECONNREFUSED",
  "EPIPE",
  "ETIMEDOUT",
  "EAI_AGAIN",
  "ERR_STREAM_PREMATURE_CLOSE",
];

type Headers = Omit<s3.PutObjectCommandInput, "Bucket" | "Key" | "Body">;

interface Download {
  bytes: Buffer;
  etag: string | undefined;
  /** What a rewrite or a copy keeps. */
  headers: Headers;
}

export class S3Storage implements BlobStorage {
  readonly root: string;
  private readonly location: S3Location;
  private readonly client: s3.S3Client;

  constructor(url: string) {
    this.location = parseS3Url(url);
    this.root = `s3://${this.location.bucket}/${this.location.prefix}`.replace(/\/$/, "");
    // Which Node versions later releases of the SDK will need is nothing that our users can act on.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    this.client = new s3.S3Client({
      ...this.location.config,
      // The SDK's own retries do not cover a download that breaks off.
      maxAttempts: 1,
      requestHandler: { connectionTimeout: CONNECT_TIMEOUT_MS, socketTimeout: SILENCE_TIMEOUT_MS },
    });
  }

  async list(folder: string): Promise<BlobInfo[]> {
    const { bucket, prefix } = this.location;
    const entries: BlobInfo[] = [];
    let token: string | undefined;
    do {
      const input = { Bucket: bucket, Prefix: prefix + folder, ContinuationToken: token };
      const page = await request("list", () => this.client.send(new s3.ListObjectsV2Command(input)));
      for (const { Key = "", Size = 0, LastModified } of page.Contents ?? []) {
        const modified = LastModified?.getTime() ?? 0;
        entries.push({ key: Key.slice(prefix.length), size: Size, modified });
      }
      token = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (token);
    return entries;
  }

  async find(keys: readonly string[]): Promise<BlobInfo[]> {
    return (await this.list(keys[0] ?? "")).filter(({ key }) => keys.includes(key));
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    return (await this.download(key))?.bytes;
  }

  async put(key: string, bytes: Uint8Array, headers: Headers = {}): Promise<void> {
    const { encryption } = this.location;
    const input = {
      ...this.at(key),
      Body: bytes,
      ...headers,
      ...(encryption.ServerSideEncryption && encryption),
    };
    await request("write", () => this.client.send(new s3.PutObjectCommand(input)));
  }

  async remove(key: string): Promise<void> {
    await request("delete", () => this.client.send(new s3.DeleteObjectCommand(this.at(key))));
  }

  open(key: string): StoredState {
    let read: Download | undefined;
    const lastRead = (): Download => {
      if (!read) throw moved();
      return read;
    };
    return {
      key,
      access: PRIVATE,
      read: async () => {
        read = await this.download(key);
        if (!read) throw Object.assign(new Error(`no such key: ${key}`), { code: "ENOENT" });
        return read.bytes;
      },
      copyTo: (place) => this.put(place, lastRead().bytes, lastRead().headers),
      replace: (slices) => this.replace(key, lastRead(), slices),
    };
  }

  private async replace(key: string, read: Download, slices: Slices): Promise<void> {
    const bytes = Buffer.concat(slices);
    try {
      await this.put(key, bytes, { ...read.headers, IfMatch: read.etag });
    } catch (error) {
      const status = statusOf((error as Error).cause);
      if (status !== 412 && status !== 404 && status !== 501) throw error;
      const now = (await this.download(key))?.bytes;
      // When the answer to a write is lost, its retry fails the condition.
      if (now?.equals(bytes)) return;
      if (status !== 501 || !now?.equals(read.bytes)) throw moved();
      // This server has no conditional writes. The lock is all that Pulumi itself relies on.
      await this.put(key, bytes, read.headers);
    }
  }

  private download(key: string): Promise<Download | undefined> {
    return request("read", async () => {
      let object: s3.GetObjectCommandOutput;
      try {
        object = await this.client.send(new s3.GetObjectCommand(this.at(key)));
      } catch (error) {
        if (error instanceof s3.NoSuchKey) return undefined;
        throw error;
      }
      const { ContentType, ContentEncoding, Metadata, ServerSideEncryption, SSEKMSKeyId } = object;
      const bytes = await readBody(object.Body as Readable, object.ContentLength);
      const encryption = SSEKMSKeyId && { ServerSideEncryption, SSEKMSKeyId };
      return { bytes, etag: object.ETag, headers: { ContentType, ContentEncoding, Metadata, ...encryption } };
    });
  }

  private at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.location.bucket, Key: this.location.prefix + key };
  }
}

async function readBody(body: Readable, length = 0): Promise<Buffer> {
  const silence = setTimeout(() => {
    body.destroy(Object.assign(new Error("the download stalled"), { code: "ETIMEDOUT" }));
  }, SILENCE_TIMEOUT_MS);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of body) {
      silence.refresh();
      yield chunk as Uint8Array;
    }
  }
  try {
    checkSize(length);
    return await readStream(chunks(), ownRoom);
  } finally {
    clearTimeout(silence);
    body.destroy();
  }
}

async function request<T>(action: string, send: () => Promise<T>): Promise<T> {
  try {
    return await withRetries(send, mayPass);
  } catch (cause) {
    throw new Error(`cannot ${action} on S3: ${describe(cause)}`, { cause });
  }
}

function describe(error: unknown): string {
  const message = messageOf(error).split("\n")[0] || String((error as NodeJS.ErrnoException).code);
  if (message === "Region is missing") return "no region: add ?region=… to the URL, or set AWS_REGION";
  const status = statusOf(error);
  return status && status >= 300 ? `${message} (${(error as Error).name}, HTTP ${status})` : message;
}

function statusOf(error: unknown): number | undefined {
  return (error as Partial<s3.S3ServiceException> | undefined)?.$metadata?.httpStatusCode;
}

function mayPass(error: unknown): boolean {
  if (hasCode(error, ...PASSING_CODES) || PASSING_STATUSES.includes(statusOf(error) ?? 0)) return true;
  return error instanceof Error && ["TimeoutError", "RequestTimeout"].includes(error.name);
}
