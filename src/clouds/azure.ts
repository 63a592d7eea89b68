// Azure's credentials, in the order of DefaultAzureCredential, which Pulumi uses. The package that has
// that class is larger than all the rest of destale, so this asks MSAL, the library below it.

import { exec } from "node:child_process";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { tmpdir } from "node:os";
import { promisify } from "node:util";
import type * as Msal from "@azure/msal-node";
import { usage } from "../base/errors";
import { parsedOr } from "../base/json";
import { HttpClient } from "./http";
import { readFileOf, variable } from "./variables";

const RENEW_BEFORE_MS = 120_000;

interface Token {
  accessToken: string;
  expiresOn: Date | null;
}

/** Gives undefined where it is not set up, so that the next one is asked. */
type Source = (scope: string) => Promise<Token | undefined> | undefined;

/** By the names and groups that AZURE_TOKEN_CREDENTIALS takes. */
const SOURCES: [name: string, group: "prod" | "dev", source: Source][] = [
  ["environmentcredential", "prod", servicePrincipal],
  ["workloadidentitycredential", "prod", workloadIdentity],
  ["managedidentitycredential", "prod", managedIdentity],
  ["azureclicredential", "dev", (scope) => fromTool(`az account get-access-token --scope ${scope}`)],
  ["azuredeveloperclicredential", "dev", (scope) => fromTool(`azd auth token --scope ${scope}`)],
];

/** Gives a function that returns a valid token for a scope such as `https://storage.azure.com/.default`. */
export function azureTokens(scope: string): () => Promise<string> {
  // The scope becomes part of a command line.
  if (!/^https:\/\/[\w.-]+\/\.default$/.test(scope)) throw new Error(`not an Azure scope: ${scope}`);
  let token: Promise<string> | undefined;
  let renewAt = Infinity;
  return () => {
    if (token && Date.now() < renewAt) return token;
    renewAt = Infinity;
    return (token = newToken(scope).then(({ accessToken, expiresOn }) => {
      renewAt = Math.max(Number(expiresOn) - RENEW_BEFORE_MS || 0, Date.now() + RENEW_BEFORE_MS / 4);
      return accessToken;
    }));
  };
}

async function newToken(scope: string): Promise<Token> {
  const chosen = variable("AZURE_TOKEN_CREDENTIALS")?.toLowerCase();
  for (const [name, group, source] of SOURCES) {
    const token = (!chosen || chosen === name || chosen === group) && (await source(scope));
    if (token) return token;
  }
  throw usage(
    "no Azure credentials: run `az login`, or set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET. " +
      "For the identity of a machine in Azure, set AZURE_TOKEN_CREDENTIALS=prod",
  );
}

function servicePrincipal(scope: string): ReturnType<Source> {
  const clientSecret = variable("AZURE_CLIENT_SECRET");
  if (clientSecret) return signIn(scope, { clientSecret });
  const path = variable("AZURE_CLIENT_CERTIFICATE_PATH");
  if (!path) return undefined;
  const lack = "it holds no certificate and key in PEM that open";
  const clientCertificate = readFileOf("AZURE_CLIENT_CERTIFICATE_PATH", path, certificateIn, lack);
  return signIn(scope, { clientCertificate });
}

function certificateIn(saved: Buffer): Msal.NodeAuthOptions["clientCertificate"] {
  const pem = saved.toString();
  const key = createPrivateKey({ key: pem, passphrase: variable("AZURE_CLIENT_CERTIFICATE_PASSWORD") ?? "" });
  return {
    thumbprintSha256: new X509Certificate(pem).fingerprint256.replaceAll(":", ""),
    privateKey: key.export({ type: "pkcs8", format: "pem" }).toString(),
    x5c: /^(1|true)$/i.test(variable("AZURE_CLIENT_SEND_CERTIFICATE_CHAIN") ?? "") ? pem : undefined,
  };
}

function workloadIdentity(scope: string): ReturnType<Source> {
  const path = variable("AZURE_FEDERATED_TOKEN_FILE");
  if (!path) return undefined;
  return signIn(scope, { clientAssertion: readFileOf("AZURE_FEDERATED_TOKEN_FILE", path, String).trim() });
}

async function signIn(scope: string, proof: Partial<Msal.NodeAuthOptions>): Promise<Token | undefined> {
  const [tenant, clientId] = [variable("AZURE_TENANT_ID"), variable("AZURE_CLIENT_ID")];
  if (!tenant || !clientId) return undefined;
  const authority = new URL(tenant, variable("AZURE_AUTHORITY_HOST") ?? "https://login.microsoftonline.com");
  const { ConfidentialClientApplication } = await import("@azure/msal-node");
  const application = new ConfidentialClientApplication({
    auth: { clientId, authority: authority.href, knownAuthorities: [authority.host], ...proof },
    system: { networkClient: throughProxies() },
  });
  return (await application.acquireTokenByClientCredential({ scopes: [scope] })) ?? undefined;
}

/** A virtual machine's metadata address is asked only on request. Other hosts name their own endpoint. */
async function managedIdentity(scope: string): Promise<Token | undefined> {
  if (!variable("IDENTITY_ENDPOINT", "MSI_ENDPOINT", "AZURE_TOKEN_CREDENTIALS")) return undefined;
  const { ManagedIdentityApplication } = await import("@azure/msal-node");
  const managedIdentityIdParams = { userAssignedClientId: variable("AZURE_CLIENT_ID") };
  return new ManagedIdentityApplication({ managedIdentityIdParams }).acquireToken({ resource: scope });
}

/** A tool that is missing or not signed in gives nothing. On Windows both are scripts, which need a shell. */
async function fromTool(command: string): Promise<Token | undefined> {
  // Windows would look for the tool in the current folder first.
  const cwd = process.env.SYSTEMROOT ?? tmpdir();
  const printed = await promisify(exec)(`${command} --output json`, { cwd, timeout: 30_000 }).catch(
    () => null,
  );
  const answer = parsedOr(printed?.stdout ?? "", {}) as Partial<Record<string, string>>;
  const accessToken = answer.accessToken ?? answer.token;
  return accessToken ? { accessToken, expiresOn: new Date(answer.expiresOn ?? 0) } : undefined;
}

/** MSAL's own client heeds no proxy. */
function throughProxies(): Msal.INetworkModule {
  const client = new HttpClient();
  const sender =
    (method: string) =>
    async <T>(url: string, { headers, body }: Msal.NetworkRequestOptions = {}) => {
      const answer = await client.send({ method, url: new URL(url), headers, body: Buffer.from(body ?? "") });
      const content = parsedOr(answer.body.toString(), {}) as T;
      return { status: answer.status, headers: answer.headers as Record<string, string>, body: content };
    };
  return { sendGetRequestAsync: sender("GET"), sendPostRequestAsync: sender("POST") };
}
