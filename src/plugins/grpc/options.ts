export const LOOPBACK = "127.0.0.1";

/** Pulumi's own limit. */
export const MAX_MESSAGE_BYTES = 400 * 1024 * 1024;

/** The trailer that carries an RpcError's `details`. */
export const DETAILS_TRAILER = "grpc-status-details-bin";

export const CHANNEL_OPTIONS = {
  "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
  "grpc.max_send_message_length": MAX_MESSAGE_BYTES,
  // Every peer is on this machine, and calls hold secrets: `https_proxy` must never get them.
  "grpc.enable_http_proxy": 0,
  // A later plugin may get the same port, and must not inherit a dead connection.
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_retries": 0,
  "grpc-node.flow_control_window": 16 * 1024 * 1024,
};

/** Messages are encoded outside grpc-js, which would report a fault in one as an internal error. */
export const asIs = (bytes: Buffer): Buffer => bytes;
