/** The status codes in use. grpc-js has them too, but loading it takes 100 ms, which `exec` seldom needs to spend. */
export enum RpcCode {
  Cancelled = 1,
  Unknown = 2,
  InvalidArgument = 3,
  DeadlineExceeded = 4,
  Unimplemented = 12,
  Internal = 13,
  Unavailable = 14,
}

/** A failed call. A message from a provider may quote a resource's values: keep it out of logs. */
export class RpcError extends Error {
  override readonly name = "RpcError";

  /** `details` is an encoded google.rpc.Status. */
  constructor(
    readonly status: RpcCode,
    message: string,
    readonly details?: Uint8Array,
  ) {
    super(message);
  }
}
