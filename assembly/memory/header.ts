import { Header, CoreStatus } from "../../src/wasm/abi";
import { job } from "./job";

export const HEADER = memory.data(Header.Words * 4, 4);

@inline export function headerWord(field: Header): usize {
  return load<usize>(HEADER + field * 4);
}

@inline export function setHeaderWord(field: Header, value: usize): void {
  store<usize>(HEADER + field * 4, value);
}

@inline export function countInHeader(field: Header): void {
  setHeaderWord(field, headerWord(field) + 1);
}

@inline export function failed(): bool {
  return job.status != CoreStatus.Ok;
}

/**
 * Records the first failure of a call and returns address 0. The bytes there are zero, which no
 * reader accepts, so a reader that carries on from a failure stops at its next check.
 */
export function fail(cause: CoreStatus, at: usize): usize {
  if (job.status == CoreStatus.Ok) {
    job.status = cause;
    setHeaderWord(Header.ErrorAt, at);
  }
  return 0;
}

export function clearFailure(): void {
  job.status = CoreStatus.Ok;
  setHeaderWord(Header.ErrorAt, 0);
}
