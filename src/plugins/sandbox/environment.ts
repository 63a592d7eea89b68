import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { LOOPBACK } from "../grpc/options";

/** Wherever a provider needs an account, a tenant or a client. */
export const MARK_UUID = "00007919-0000-4000-8000-000000007919";

/** All that a provider gets to see. Nothing in it comes from the user's environment. */
export function environment(home: string, stub: string): NodeJS.ProcessEnv {
  const { host } = new URL(stub);
  return {
    HOME: home,
    USERPROFILE: home,
    TMPDIR: home,
    TEMP: home,
    // No helper, such as a cloud's command line, is there to be asked for credentials.
    PATH: home,
    // Windows cannot open a socket without it.
    ...(process.env.SYSTEMROOT && { SYSTEMROOT: process.env.SYSTEMROOT }),

    HTTP_PROXY: stub,
    HTTPS_PROXY: stub,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: stub,
    GCE_METADATA_HOST: host,
    ARM_PROVIDER_ENHANCED_VALIDATION: "false",
    CHECKPOINT_DISABLE: "1",

    // Logging, and collecting a heap full of schemas, would take most of a provider's time.
    TF_LOG_SDK: "off",
    TF_LOG_SDK_PROTO: "off",
    TF_LOG_SDK_FRAMEWORK: "off",
    TF_LOG_SDK_HELPER_SCHEMA: "off",
    TF_LOG_SDK_MUX: "off",
    GOGC: "400",
    GOMEMLIMIT: "1500MiB",
  };
}

/**
 * Stands in for every server, and returns its address. It gives Azure a token, and refuses all else in a
 * way that clients do not retry.
 */
export async function startStub(onRefusal = (): void => {}): Promise<string> {
  const server = createServer((request, response) => {
    const wantsToken = request.url?.startsWith("/token");
    if (!wantsToken) onRefusal();
    response.writeHead(wantsToken ? 200 : 403, { "content-type": "application/json" });
    response.end(JSON.stringify(wantsToken ? madeUpToken() : {}));
  });
  server.on("connect", (_, socket) => {
    onRefusal();
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, LOOPBACK).unref(), "listening");
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

function madeUpToken(): object {
  const part = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");
  const claims = { oid: MARK_UUID, tid: MARK_UUID, appid: MARK_UUID };
  return {
    access_token: `${part({ alg: "none" })}.${part(claims)}.`,
    token_type: "Bearer",
    expires_in: "86400",
    expires_on: String(Math.floor(Date.now() / 1000) + 86400),
  };
}
