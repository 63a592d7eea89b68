import { DestaleError } from "../base/errors";
import { MAX_DOCUMENT_BYTES } from "./abi";

export function tooLarge(when = ""): DestaleError {
  const limit = `${MAX_DOCUMENT_BYTES / 2 ** 30} GiB`;
  return new DestaleError("limit", `larger than the limit of ${limit} for one document${when}`);
}

export function checkSize(bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) throw tooLarge();
}
