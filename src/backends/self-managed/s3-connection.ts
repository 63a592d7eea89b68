// How requests reach S3. Go's SDK, which Pulumi uses, takes more from the environment than JavaScript's does.

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { BlockList, isIP } from "node:net";
import type { S3ClientConfig } from "@aws-sdk/client-s3";
import { Agent, type AgentConnectOpts } from "agent-base";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { messageOf, usage } from "../../base/errors";
import { remembered } from "../../base/remembered";

const CONNECT_TIMEOUT_MS = 10_000;
export const SILENCE_TIMEOUT_MS = 60_000;

const ignore = (): void => undefined;

export function connectionConfig(config: S3ClientConfig): S3ClientConfig {
  const agent = new RoutingAgent(certificates());
  return {
    // Keys in the environment win over AWS_PROFILE, but not over a profile in the URL.
    credentials: config.credentials ?? (config.profile ? undefined : keysInEnvironment()),
    profile: config.profile ?? variable("AWS_PROFILE", "AWS_DEFAULT_PROFILE"),
    // The SDK would warn that a profile won over keys, which is just what a URL with a profile asks for.
    logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    requestHandler: {
      connectionTimeout: CONNECT_TIMEOUT_MS,
      socketTimeout: SILENCE_TIMEOUT_MS,
      httpAgent: agent,
      httpsAgent: agent,
    },
  };
}

function keysInEnvironment(): S3ClientConfig["credentials"] {
  const accessKeyId = variable("AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY");
  const secretAccessKey = variable("AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY");
  if (!accessKeyId || !secretAccessKey) return undefined;
  return { accessKeyId, secretAccessKey, sessionToken: variable("AWS_SESSION_TOKEN") };
}

/** They take the place of the system's authorities, as they do in Pulumi. */
function certificates(): Buffer | undefined {
  const path = variable("AWS_CA_BUNDLE");
  try {
    const bundle = path === undefined ? undefined : readFileSync(path);
    if (bundle) new X509Certificate(bundle);
    return bundle;
  } catch (error) {
    throw usage(
      `AWS_CA_BUNDLE: ${path}: ${messageOf(error).replace(/^error:.*/s, "it holds no certificate")}`,
    );
  }
}

/** Chooses for each request, since the bucket and the service that gives credentials are different hosts. */
class RoutingAgent extends Agent {
  private readonly agents = new Map<string, http.Agent>();

  constructor(private readonly ca: Buffer | undefined) {
    super({ keepAlive: true });
  }

  connect(_request: http.ClientRequest, options: AgentConnectOpts): http.Agent {
    const secure = options.secureEndpoint;
    const proxy = proxyFor(secure, options.host ?? "", options.port);
    // The next agent gets these same options, and checks the server's certificate by them.
    Object.assign(options, { ca: this.ca });
    const route = `${secure} ${proxy?.href}`;
    return remembered(this.agents, route, () => newAgent(secure, proxy, { keepAlive: true, ca: this.ca }));
  }
}

function newAgent(secure: boolean, proxy: URL | undefined, options: https.AgentOptions): http.Agent {
  if (!proxy) return secure ? new https.Agent(options) : new http.Agent(options);
  return secure ? new HttpsProxyAgent(proxy, options) : new HttpProxyAgent(proxy, options);
}

/** Go's rules, from golang.org/x/net/http/httpproxy. */
export function proxyFor(secure: boolean, host: string, port: number): URL | undefined {
  const name = secure ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = variable(name, name.toLowerCase());
  const exempt = ["127.0.0.0/8", "::1", ...(variable("NO_PROXY", "no_proxy") ?? "").toLowerCase().split(",")];
  if (!proxy || host === "localhost" || exempt.some((entry) => covers(entry.trim(), host, port))) {
    return undefined;
  }
  const url = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url);
  // The value may hold a password, so it is not shown.
  throw usage(
    `${name} is not an http:// or https:// URL: for another kind, put \`pulumi:\` before the backend`,
  );
}

/** An entry of NO_PROXY is `*`, an address, a range, a domain, or `.domain` for its subdomains alone. */
function covers(entry: string, host: string, port: number): boolean {
  if (entry === "*") return true;
  const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (name === "" || (onlyPort && Number(onlyPort) !== port)) return false;
  const [address = "", bits] = name.replace(/[[\]]/g, "").split("/");
  if (!isIP(address)) return host === name || host.endsWith(name.replace(/^(\*?\.)?/, "."));
  if (isIP(address) !== isIP(host)) return false;
  const [family, width] = isIP(host) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const range = new BlockList();
  range.addSubnet(address, Number(bits ?? width) <= width ? Number(bits ?? width) : width, family);
  return range.check(host, family);
}

/** The first that is set and not empty. */
function variable(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]).find(Boolean);
}
