import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http2";

/** gRPC's status codes. */
export enum Code {
  Ok,
  Cancelled,
  Unknown,
  InvalidArgument,
  DeadlineExceeded,
  NotFound,
  AlreadyExists,
  PermissionDenied,
  ResourceExhausted,
  FailedPrecondition,
  Aborted,
  OutOfRange,
  Unimplemented,
  Internal,
  Unavailable,
  DataLoss,
  Unauthenticated,
}

/** A failed call. A message from a provider may quote a resource's values: keep it out of logs. */
export class RpcError extends Error {
  override readonly name = "RpcError";

  /** `details` is an encoded google.rpc.Status. */
  constructor(
    readonly status: Code,
    message: string,
    readonly details?: Uint8Array,
  ) {
    super(message);
  }
}

/** A peer built on nghttp2 drops the whole connection at a header of 64 KiB. */
const MAX_MESSAGE_BYTES = 16_000;

export function trailersOf(error?: RpcError): OutgoingHttpHeaders {
  if (!error) return { "grpc-status": Code.Ok };
  const message = Buffer.from(error.message)
    .toString("latin1", 0, MAX_MESSAGE_BYTES)
    .replace(/[^ -$&-~]|^ | $/g, (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`);
  const trailers: OutgoingHttpHeaders = { "grpc-status": error.status, "grpc-message": message };
  if (error.details) trailers["grpc-status-details-bin"] = Buffer.from(error.details).toString("base64");
  return trailers;
}

/** The failure that a call's last headers tell of, if any. */
export function errorOf(trailers: IncomingHttpHeaders): RpcError | undefined {
  const {
    "grpc-status": status,
    "grpc-message": escaped = "",
    "grpc-status-details-bin": details,
  } = trailers;
  if (status === undefined) return new RpcError(Code.Unavailable, "the call ended without a status");
  if (status === "0") return undefined;
  const bytes = String(escaped).replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return new RpcError(
    Number(status) in Code ? Number(status) : Code.Unknown,
    Buffer.from(bytes, "latin1").toString(),
    details ? Buffer.from(String(details), "base64") : undefined,
  );
}
