import { fileStore, standardInput } from "./file";
import type { Stack, Store } from "./store";

export async function openStore({ address, key }: Pick<Stack, "address" | "key">): Promise<Store> {
  switch (address.kind) {
    case "file":
      return fileStore(address.path);
    case "stdin":
      return standardInput;
    case "backend": {
      const { BackendStore, openBucket } = await import("./self-managed/store");
      return new BackendStore(await openBucket(address.url), address.name, key);
    }
    case "pulumi": {
      const { PulumiStore } = await import("./pulumi/store");
      return new PulumiStore(address.url, address.name);
    }
  }
}
