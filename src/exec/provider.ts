import type { RpcClient } from "../plugins/grpc/client";
import type { Judge } from "./schemas";
import { type Proxy, startProxy } from "./server";
import { type SchemaOptions, Stripper } from "./stripper";
import type { Tally } from "./tally";

/** Puts a stripping proxy in front of one running provider. */
export async function guardProvider(
  port: number,
  judge: Judge | undefined,
  tally: Tally,
  options?: SchemaOptions,
): Promise<Proxy> {
  // The questions to Check go over a connection of their own, which most runs never need.
  let client: RpcClient | undefined;
  const call: RpcClient["call"] = async (method, request, options) => {
    const { RpcClient } = await import("../plugins/grpc/client");
    return (client ??= new RpcClient({ port })).call(method, request, options);
  };
  const proxy = await startProxy(port, new Stripper({ call }, judge, tally, options));
  return {
    port: proxy.port,
    close() {
      proxy.close();
      client?.close();
    },
  };
}
