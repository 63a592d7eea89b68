import { isIP } from "node:net";
import { usage } from "../../base/errors";
import { type AwsSettings, awsSettings } from "../../clouds/aws";
import { HttpClient, type HttpHeaders, type HttpResponse } from "../../clouds/http";
import { variable } from "../../clouds/variables";
import { digest } from "../../files/crypto";
import { type Bucket, headersLike, ifMissing, Service } from "./bucket";
import { type BucketUrl, endpointOf, pathOf, queryOf } from "./url";
import { elements, tagsIn, textOf } from "./xml";

const PATH_STYLES = ["s3ForcePathStyle", "use_path_style", "hostname_immutable"];
const OPTIONS = [
  ...["region", "profile", "endpoint", "anonymous", "disableSSL", "disable_https", ...PATH_STYLES],
  ...["accelerate", "dualstack", "fips", "ssetype", "kmskeyid", "request_checksum_calculation"],
  // These only tune Pulumi's own client.
  ...["awssdk", "rate_limiter_capacity", "response_checksum_validation"],
];

const ENCRYPTION = "x-amz-server-side-encryption";
const ENCRYPTION_HEADERS = /^x-amz-server-side-encryption(-aws-kms-key-id|-bucket-key-enabled)?$/;
const DESCRIPTION_HEADERS = /^(content-(type|encoding)|cache-control|x-amz-meta-.*)$/;
/** A directory bucket has its zone in its name, and hosts of its own. */
const DIRECTORY_BUCKET = /--([a-z\d-]+)--x-s3$/;

export async function openS3(url: BucketUrl): Promise<Bucket> {
  if (url.option("role"))
    throw usage(
      "the option role is not supported: use a profile with role_arn, or put `pulumi:` before the URL",
    );
  url.allowOnly(OPTIONS);
  const [profile, region] = [url.option("profile"), url.option("region")];
  const [fips, dualstack] = [url.flag("fips"), url.flag("dualstack")];
  const aws = await awsSettings("s3", { profile, region, fips, dualstack });
  const base = bucketEndpoint(url, aws);
  const at = (key: string, query = ""): URL => new URL(`${base}/${pathOf(key)}${query}`);
  const authorize = url.flag("anonymous")
    ? undefined
    : aws.signer(DIRECTORY_BUCKET.test(url.bucket) ? "s3express" : "s3");
  const s3 = new Service("S3", new HttpClient({ authorize, ca: aws.ca, mayPass }), explain);
  const chosenEncryption = encryptionIn(url);
  const withChecksums = sendsChecksums(url, aws);

  return {
    async list(prefix, shallow, page) {
      const delimiter = shallow ? "/" : undefined;
      const query = queryOf({ "continuation-token": page, delimiter, "list-type": "2", prefix });
      const xml = String((await s3.ask("list", at("", `?${query}`))).body);
      const truncated = textOf(xml, "IsTruncated") === "true";
      const next = truncated ? textOf(xml, "NextContinuationToken") : undefined;
      if (!/<\/ListBucket\w*>\s*$/.test(xml) || (truncated && !next)) throw s3.notAListing();
      const objects = elements(xml, "Contents").map((each) => ({
        key: textOf(each, "Key") ?? "",
        size: Number(textOf(each, "Size")),
        modified: Date.parse(textOf(each, "LastModified") ?? ""),
      }));
      const folders = elements(xml, "CommonPrefixes").flatMap((each) => textOf(each, "Prefix") ?? []);
      return { objects, folders, next };
    },

    get: (key) => s3.ask("read", at(key)).catch(ifMissing("NoSuchKey")),
    versionHeader: "etag",

    async settingsOf(key, headers) {
      const description = headersLike(DESCRIPTION_HEADERS, headers);
      if (Number(headers["x-amz-tagging-count"]) > 0)
        description["x-amz-tagging"] = tagsIn(String((await s3.ask("read", at(key, "?tagging"))).body));
      return { encryption: headersLike(ENCRYPTION_HEADERS, headers), description };
    },

    async put(key, body, { encryption, description }, version) {
      const headers = { ...description, ...(chosenEncryption ?? encryption) } as HttpHeaders;
      const hash = digest("sha256", [body]);
      headers["x-amz-content-sha256"] = hash.toString("hex");
      if (withChecksums) {
        headers["x-amz-sdk-checksum-algorithm"] = "SHA256";
        headers["x-amz-checksum-sha256"] = hash.toString("base64");
      }
      if (version) headers["if-match"] = version;
      await s3.ask("write", at(key), { headers, body });
    },

    remove: (key) => s3.ask("delete", at(key)).catch(ifMissing("NoSuchKey")),
  };
}

/** What each key's URL starts with. */
function bucketEndpoint(url: BucketUrl, aws: AwsSettings): string {
  const { bucket } = url;
  let given = url.option("endpoint") ?? aws.endpoint;
  if (given && !given.includes("://")) given = `${url.flag("disableSSL") ? "http" : "https"}://${given}`;
  const endpoint = endpointOf(given ?? `https://${hostAtAws(url, aws)}`);
  if (url.flag("disable_https")) endpoint.protocol = "http:";
  // A certificate's wildcard covers one label, so a name with dots goes into the path.
  const label = endpoint.protocol === "https:" ? /^[a-z\d][a-z\d-]+[a-z\d]$/ : /^[a-z\d][a-z\d.-]+[a-z\d]$/;
  const isAddress = isIP(endpoint.hostname.replace(/[[\]]/g, "")) !== 0;
  const inPath = PATH_STYLES.some((name) => url.flag(name)) || isAddress || !label.test(bucket);
  if (!inPath) endpoint.hostname = `${bucket}.${endpoint.hostname}`;
  return endpoint.origin + endpoint.pathname.replace(/\/$/, "") + (inPath ? `/${bucket}` : "");
}

function hostAtAws(url: BucketUrl, { region, domain, fips, dualstack }: AwsSettings): string {
  const [certified, stacks] = [fips ? "-fips" : "", dualstack ? ".dualstack" : ""];
  const zone = DIRECTORY_BUCKET.exec(url.bucket)?.[1];
  if (url.flag("accelerate")) return `s3-accelerate${stacks}.${domain}`;
  return `${zone ? `s3express${certified}-${zone}` : `s3${certified}`}${stacks}.${region}.${domain}`;
}

/** What the URL names takes the place of an object's own encryption. */
function encryptionIn(url: BucketUrl): HttpHeaders | undefined {
  const key = url.option("kmskeyid");
  // S3 takes a key only together with a type that uses one.
  const type = url.oneOf("ssetype", ["AES256", "aws:kms", "aws:kms:dsse"]) ?? (key && "aws:kms");
  return type ? { [ENCRYPTION]: type, ...(key && { [`${ENCRYPTION}-aws-kms-key-id`]: key }) } : undefined;
}

/** A bucket with Object Lock needs them, and many other makers' servers refuse them. */
function sendsChecksums(url: BucketUrl, aws: AwsSettings): boolean {
  const chosen =
    url.oneOf("request_checksum_calculation", ["WHEN_SUPPORTED", "WHEN_REQUIRED"]) ??
    variable("AWS_REQUEST_CHECKSUM_CALCULATION");
  return chosen ? chosen.toUpperCase() === "WHEN_SUPPORTED" : !(url.option("endpoint") ?? aws.endpoint);
}

/** 409 is S3's answer to two conditional writes at once. */
function mayPass({ status, body }: HttpResponse): boolean {
  return status === 409 || (status === 400 && textOf(String(body), "Code") === "RequestTimeout");
}

function explain({ status, headers, body }: HttpResponse): { reason?: string; message?: string } {
  const [xml, region] = [String(body), headers["x-amz-bucket-region"]];
  const elsewhere =
    status < 400 && region && `the bucket is in another region: use ?region=${String(region)}`;
  return { reason: textOf(xml, "Code"), message: elsewhere || textOf(xml, "Message") };
}
