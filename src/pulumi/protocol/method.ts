import type { Message } from "./messages";

/** A unary method. Use `Decoded<typeof M.request>` and `Encodable<…>` for its types. */
export interface Method<RequestOut, RequestIn, ResponseOut, ResponseIn> {
  /** Such as `/pulumirpc.ResourceProvider/Check`. */
  path: string;
  request: Message<RequestOut, RequestIn>;
  response: Message<ResponseOut, ResponseIn>;
}

export function method<RequestOut, RequestIn, ResponseOut, ResponseIn>(
  path: string,
  request: Message<RequestOut, RequestIn>,
  response: Message<ResponseOut, ResponseIn>,
): Method<RequestOut, RequestIn, ResponseOut, ResponseIn> {
  return { path, request, response };
}
