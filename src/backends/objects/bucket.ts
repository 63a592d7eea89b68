// What an adapter gives the object store: five requests, in its own service's words.

import { messageOf } from "../../base/errors";
import type { HttpClient, HttpHeaders, HttpRequest, HttpResponse } from "../../clouds/http";
import type { BlobInfo } from "../self-managed/storage";

/** What a rewrite or a backup takes over from an object. Only its adapter knows what the names mean. */
export interface ObjectSettings {
  encryption?: Partial<HttpHeaders>;
  /** Its own access list, on a service that gives each object one. */
  acl?: { entity: string; role: string }[];
  /** Its content type, metadata and tags. */
  description?: Record<string, unknown>;
}

export interface Page {
  objects: BlobInfo[];
  folders: string[];
  /** What asks for the next page, if there is one. */
  next: string | undefined;
}

export interface Bucket {
  /** With `shallow`, what lies in subfolders is given only as `folders`. */
  list(prefix: string, shallow: boolean, page: string | undefined): Promise<Page>;
  /** Undefined if there is no such key. */
  get(key: string): Promise<HttpResponse | undefined>;
  /** The header of that answer which changes with each write. */
  versionHeader: string;
  /** It may take a request of its own, so only what is about to be written asks for it. */
  settingsOf(key: string, headers: HttpResponse["headers"]): Promise<ObjectSettings>;
  /** With a `version`, the service refuses to replace any other. */
  put(key: string, bytes: Uint8Array, settings: ObjectSettings, version?: string): Promise<void>;
  /** A key that is not there is no error. */
  remove(key: string): Promise<unknown>;
}

export class RefusedRequest extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** The service's own name for the cause. */
    readonly reason: string | undefined,
  ) {
    super(message);
  }
}

const METHODS = { list: "GET", read: "GET", write: "PUT", delete: "DELETE" };

/** Sends an adapter's requests, and words their failures. */
export class Service {
  constructor(
    private readonly name: string,
    private readonly client: HttpClient,
    private readonly explain: (refusal: HttpResponse) => { reason?: string; message?: string },
  ) {}

  /** Throws unless the answer is a success. */
  async ask(action: keyof typeof METHODS, url: URL, more?: Partial<HttpRequest>): Promise<HttpResponse> {
    const request = { method: METHODS[action], url, ...more };
    const failed = `cannot ${action} on ${this.name}`;
    const response = await this.client.send(request).catch((cause: NodeJS.ErrnoException) => {
      throw new Error(`${failed}: ${firstLine(messageOf(cause)) || cause.code}`, { cause });
    });
    const { status } = response;
    if (status < 300) return response;
    const { reason, message = "refused" } = this.explain(response);
    const detail = `${reason ? `${reason}, ` : ""}HTTP ${status}`;
    throw new RefusedRequest(`${failed}: ${firstLine(message)} (${detail})`, status, reason);
  }

  /** Taking another answer for an empty listing would pass over stacks, and over other people's locks. */
  notAListing(): Error {
    return new Error(`cannot list on ${this.name}: the answer is not a whole listing`);
  }
}

/** For `catch`: gives undefined for a 404, or with a `reason` only for that one. */
export function ifMissing(reason?: string): (error: unknown) => undefined {
  return (error) => {
    const missing = error instanceof RefusedRequest && error.status === 404;
    if (!missing || (reason && error.reason !== reason)) throw error;
    return undefined;
  };
}

/** Those headers of an answer whose names match. */
export function headersLike(names: RegExp, headers: HttpResponse["headers"]): HttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.test(name))) as HttpHeaders;
}

function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}
