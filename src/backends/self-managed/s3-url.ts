// Pulumi's `s3://` URLs, in the terms of the AWS SDK.

import type { S3ClientConfig, ServerSideEncryption } from "@aws-sdk/client-s3";
import { type DestaleError, usage } from "../../base/errors";
import { didYouMean } from "../../base/spelling";

export interface S3Location {
  bucket: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  config: S3ClientConfig;
  encryption: { ServerSideEncryption?: ServerSideEncryption; SSEKMSKeyId?: string };
}

const OPTIONS = [
  ...["region", "profile", "endpoint", "prefix", "anonymous", "disableSSL", "disable_https"],
  ...["s3ForcePathStyle", "use_path_style", "hostname_immutable", "accelerate", "dualstack", "fips"],
  ...["ssetype", "kmskeyid", "request_checksum_calculation", "response_checksum_validation"],
  // These two only tune Pulumi's own client.
  ...["awssdk", "rate_limiter_capacity"],
];

const ENCRYPTIONS = ["AES256", "aws:kms", "aws:kms:dsse"] as const;
const CHECKSUMS = ["WHEN_SUPPORTED", "WHEN_REQUIRED"] as const;

export function parseS3Url(text: string): S3Location {
  const url = new URL(text);
  const query = url.searchParams;
  if (!url.hostname) throw usage("the URL names no bucket");
  for (const name of query.keys()) if (!OPTIONS.includes(name)) throw unknownOption(name);

  const option = (name: string): string | undefined => query.get(name) || undefined;
  const oneOf = <T extends string>(name: string, values: readonly T[]): T | undefined => {
    const given = option(name)?.toLowerCase();
    const value = values.find((each) => each.toLowerCase() === given);
    if (given && !value) throw usage(`the option ${name} must be one of ${values.join(", ")}`);
    return value;
  };
  const flag = (...names: string[]): true | undefined =>
    names.some((name) => /^[t1]/.test(oneOf(name, ["true", "false", "t", "f", "1", "0"]) ?? "")) || undefined;

  let endpoint = option("endpoint");
  if (endpoint && !endpoint.includes("://"))
    endpoint = `${flag("disableSSL") ? "http" : "https"}://${endpoint}`;
  if (flag("disable_https")) endpoint = endpoint?.replace(/^https:/, "http:");
  // Many other makers' servers refuse the SDK's newer checksums.
  const checksums = endpoint && !process.env.AWS_REQUEST_CHECKSUM_CALCULATION ? "WHEN_REQUIRED" : undefined;

  const config: S3ClientConfig = {
    region: option("region") ?? (process.env.AWS_REGION ? undefined : process.env.AWS_DEFAULT_REGION),
    profile: option("profile"),
    endpoint,
    forcePathStyle: flag("s3ForcePathStyle", "use_path_style", "hostname_immutable"),
    useAccelerateEndpoint: flag("accelerate"),
    useDualstackEndpoint: flag("dualstack"),
    useFipsEndpoint: flag("fips"),
    requestChecksumCalculation: oneOf("request_checksum_calculation", CHECKSUMS) ?? checksums,
    responseChecksumValidation: oneOf("response_checksum_validation", CHECKSUMS),
  };
  if (flag("anonymous")) {
    config.credentials = { accessKeyId: "", secretAccessKey: "" };
    config.signer = { sign: (request) => Promise.resolve(request) };
  }
  const path = decodeURIComponent(url.pathname).replace(/^\/+|\/+$/g, "");
  return {
    bucket: url.hostname,
    prefix: (option("prefix") ?? "") + (path && `${path}/`),
    config,
    encryption: {
      // S3 takes a key only together with a type that uses one.
      ServerSideEncryption: oneOf("ssetype", ENCRYPTIONS) ?? (option("kmskeyid") ? "aws:kms" : undefined),
      SSEKMSKeyId: option("kmskeyid"),
    },
  };
}

function unknownOption(name: string): DestaleError {
  if (name === "role") {
    return usage(
      "the option role is not supported: use a profile with role_arn, or put `pulumi:` before the URL",
    );
  }
  return usage(`unknown option ${name}${didYouMean(name, OPTIONS)}`);
}
