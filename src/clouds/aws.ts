// AWS's settings and credentials, in the order of Go's SDK, which Pulumi uses.

import { loadSharedConfigFiles } from "@smithy/core/config";
import { messageOf, usage } from "../base/errors";
import { type AwsKeys, awsSigner } from "./aws-signature";
import type { Authorize } from "./http";
import { authoritiesAt, variable } from "./variables";

/** The partitions that have a domain of their own, by how their regions' names begin. */
const PARTITIONS: Partial<Record<string, string>> = {
  cn: "amazonaws.com.cn",
  "eusc-de": "amazonaws.eu",
  "eu-isoe": "cloud.adc-e.uk",
  "us-iso": "c2s.ic.gov",
  "us-isob": "sc2s.sgov.gov",
  "us-isof": "csp.hci.ic.gov",
};

/** What a URL's options say. They win over the environment, which wins over the profile. */
export interface AwsChoice {
  profile?: string;
  region?: string;
  fips?: boolean;
  dualstack?: boolean;
}

export interface AwsSettings {
  region: string;
  /** The service's endpoint, where the environment or the profile names one. */
  endpoint: string | undefined;
  fips: boolean;
  dualstack: boolean;
  /** What the host names of the region's partition end in, such as `amazonaws.com`. */
  domain: string;
  ca: Buffer | undefined;
  /** Credentials are looked for at the first request. */
  signer(signingName?: string): Authorize;
}

/** `service` is `s3` or `kms`. */
export async function awsSettings(service: string, chosen: AwsChoice): Promise<AwsSettings> {
  const profile = chosen.profile ?? variable("AWS_PROFILE", "AWS_DEFAULT_PROFILE");
  const { configFile, credentialsFile } = await loadSharedConfigFiles();
  const stored = { ...configFile[profile ?? "default"], ...credentialsFile[profile ?? "default"] };
  const isOn = (name: string): boolean =>
    (variable(`AWS_${name.toUpperCase()}`) ?? stored[name])?.toLowerCase() === "true";

  const region = chosen.region ?? variable("AWS_REGION", "AWS_DEFAULT_REGION") ?? stored.region;
  if (!region) throw usage("no region: add ?region=… to the URL, or set AWS_REGION");
  // The region becomes part of a host name.
  if (!/^[\w-]+$/.test(region)) throw usage("the region may have only letters, digits and hyphens");
  const endpoint =
    variable(`AWS_ENDPOINT_URL_${service.toUpperCase()}`, "AWS_ENDPOINT_URL") ??
    configFile[`services.${stored.services}`]?.[`${service}.endpoint_url`] ??
    stored.endpoint_url;
  const ca = authoritiesAt("the CA bundle", variable("AWS_CA_BUNDLE") ?? stored.ca_bundle);

  // Keys in the environment win over AWS_PROFILE, but not over a profile in the URL.
  const fixed = chosen.profile ? undefined : keysInEnvironment();
  let chain: Promise<() => Promise<AwsKeys>> | undefined;
  const openChain = async () => (await import("./aws-chain")).awsChain({ profile, region, ca });
  const keys = async (): Promise<AwsKeys> => fixed ?? (await (chain ??= openChain()))().catch(withItsFile);
  return {
    region,
    endpoint: isOn("ignore_configured_endpoint_urls") ? undefined : endpoint,
    fips: chosen.fips ?? isOn("use_fips_endpoint"),
    dualstack: chosen.dualstack ?? isOn("use_dualstack_endpoint"),
    domain: PARTITIONS[region.replace(/-\w+-\d+$/, "")] ?? "amazonaws.com",
    ca,
    signer: (signingName = service) => awsSigner(signingName, region, keys),
  };
}

function keysInEnvironment(): AwsKeys | undefined {
  const accessKeyId = variable("AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY");
  const secretAccessKey = variable("AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY");
  if (!accessKeyId || !secretAccessKey) return undefined;
  return { accessKeyId, secretAccessKey, sessionToken: variable("AWS_SESSION_TOKEN") };
}

/** The SDK reads token files itself, and passes on the system's error. */
function withItsFile(error: NodeJS.ErrnoException): never {
  throw error.path ? usage(`the AWS token file ${error.path}: ${messageOf(error)}`) : error;
}
