// The AWS SDK's search for credentials: profiles, single sign-on, roles and the rest.

import type http from "node:http";
import { isIPv6 } from "node:net";
import { fromIni } from "@aws-sdk/credential-provider-ini";
import {
  credentialsTreatedAsExpired,
  credentialsWillNeedRefresh,
  defaultProvider,
} from "@aws-sdk/credential-provider-node";
import { fromTokenFile } from "@aws-sdk/credential-provider-web-identity";
import { chain, memoize } from "@smithy/core/config";
import { Agent, type AgentConnectOpts } from "agent-base";
import { usage } from "../base/errors";
import type { AwsKeys } from "./aws-signature";
import { agentFor } from "./proxy";
import { variable } from "./variables";

interface ChainOptions {
  profile: string | undefined;
  region: string;
  ca: Buffer | undefined;
}

const NO_CREDENTIALS =
  "no AWS credentials: set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. " +
  "For the role of an EC2 instance, set AWS_EC2_METADATA_DISABLED=false";

const ignore = (): void => undefined;

/** The keys are renewed before they expire. */
export function awsChain({ profile, region, ca }: ChainOptions): () => Promise<AwsKeys> {
  // Which Node versions later releases of the SDK will need is nothing that our users can act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const agent = new RoutingAgent(ca);
  const settings = {
    profile,
    // The SDK would warn that a profile won over keys, which is just what a URL with a profile asks for.
    logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    parentClientConfig: { region, profile },
    clientConfig: { requestHandler: { httpAgent: agent, httpsAgent: agent } },
  };
  // In a container the SDK's own search ends at the endpoint that these name.
  const inContainer = variable(
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
  );
  // An instance's metadata address is asked only on request.
  if (inContainer || variable("AWS_EC2_METADATA_DISABLED") === "false") return defaultProvider(settings);
  const search = chain(fromIni(settings), fromTokenFile(settings), () =>
    Promise.reject(usage(NO_CREDENTIALS)),
  );
  return memoize(search, credentialsTreatedAsExpired, credentialsWillNeedRefresh);
}

/** The SDK takes one agent for all its hosts, of which only some may be behind a proxy. */
class RoutingAgent extends Agent {
  constructor(private readonly ca: Buffer | undefined) {
    super();
  }

  connect(_request: http.ClientRequest, options: AgentConnectOpts): Promise<http.Agent> {
    const { secureEndpoint, host = "", port } = options;
    // The next agent gets these same options, and checks the server's certificate by them.
    Object.assign(options, { ca: this.ca });
    const url = `${secureEndpoint ? "https" : "http"}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
    return agentFor(new URL(url), this.ca);
  }
}
