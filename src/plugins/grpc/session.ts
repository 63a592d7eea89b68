import type { Http2Session, SessionOptions } from "node:http2";

export const LOOPBACK = "127.0.0.1";
export const CONTENT_TYPE = "application/grpc";

const WINDOW_BYTES = 16 * 1024 * 1024;

/** Node's own limits suit web pages: 10 MB in flight, windows of 64 KB. */
export const SESSION_OPTIONS: SessionOptions = {
  maxSessionMemory: 1024 * 1024,
  // As much as a Go peer reads. The details of a failed Create hold its whole partial state.
  maxSendHeaderBlockLength: 16 * 1024 * 1024,
  settings: { initialWindowSize: WINDOW_BYTES, maxHeaderListSize: 1024 * 1024 },
};

export function widenWindow(session: Http2Session): void {
  if (!session.destroyed) session.setLocalWindowSize(WINDOW_BYTES);
}
