/** gRPC's status codes. grpc-js has them too, but loading it takes 100 ms, which `exec` seldom needs to spend. */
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
