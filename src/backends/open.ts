import { FileStore, standardInput } from "./file";
import type { Address, Store } from "./store";

export function openStore(address: Address): Store {
  return address.kind === "file" ? new FileStore(address.path) : standardInput;
}
