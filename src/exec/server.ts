import { once } from "node:events";
import { type AddressInfo, createConnection, createServer, type Socket } from "node:net";
import { LOOPBACK } from "../plugins/grpc/options";
import { type Interceptor, relay } from "./relay/relay";

export interface Proxy {
  port: number;
  /** Takes no more connections. Those that are open close with their provider, or with this process. */
  close(): void;
}

/** Stands in front of the provider on a loopback port, on another. */
export async function startProxy(providerPort: number, interceptor: Interceptor): Promise<Proxy> {
  const server = createServer((engine: Socket) => {
    relay(engine.unref(), createConnection(providerPort, LOOPBACK).unref(), interceptor);
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}
