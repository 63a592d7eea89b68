import { once } from "node:events";
import { type AddressInfo, createConnection, createServer } from "node:net";
import type { RpcClient } from "../plugins/grpc/client";
import { LOOPBACK } from "../plugins/grpc/options";
import { type Interceptor, relay } from "./relay/relay";
import type { FittedSchema } from "./schemas";
import { Stripper } from "./stripper";
import type { Tally } from "./tally";

export interface Proxy {
  port: number;
  /** Takes no more connections. The open ones close when their provider does, or when this process ends. */
  close(): void;
}

/** Listens on a new loopback port, and relays each connection to the provider's port. */
export async function startProxy(providerPort: number, interceptor: Interceptor): Promise<Proxy> {
  const server = createServer((engine) => {
    relay(engine.unref(), createConnection(providerPort, LOOPBACK).unref(), interceptor);
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}

/** Puts a stripping proxy in front of one running provider. */
export async function guardProvider(port: number, tally: Tally, schema?: FittedSchema): Promise<Proxy> {
  // Only a refresh makes the proxy ask the provider's Check, so most runs never load grpc-js.
  let client: RpcClient | undefined;
  const call: RpcClient["call"] = async (method, request, options) => {
    const { RpcClient } = await import("../plugins/grpc/client");
    return (client ??= new RpcClient({ port })).call(method, request, options);
  };
  const proxy = await startProxy(port, new Stripper({ call }, tally, schema));
  return {
    port: proxy.port,
    close() {
      proxy.close();
      client?.close();
    },
  };
}
