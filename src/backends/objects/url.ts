import { usage } from "../../base/errors";
import { didYouMean } from "../../base/spelling";
import { escapeForAws } from "../../clouds/aws-signature";

const TRUE = ["true", "t", "1"];
const FALSE = ["false", "f", "0"];

/** A backend's URL, as Pulumi's storage library reads it. */
export class BucketUrl {
  /** With its colon. */
  readonly scheme: string;
  readonly bucket: string;
  /** What comes before `.pulumi` in each key. */
  readonly prefix: string;
  private readonly query: URLSearchParams;

  constructor(text: string) {
    const { protocol, hostname, pathname, searchParams } = new URL(text);
    if (!hostname) throw usage("the URL names no bucket");
    const path = decodeURIComponent(pathname).replace(/^\/+|\/+$/g, "");
    this.query = searchParams;
    this.scheme = protocol;
    this.bucket = hostname;
    this.prefix = (this.option("prefix") ?? "") + (path && `${path}/`);
  }

  /** Refuses every other option, as Pulumi does. */
  allowOnly(options: readonly string[]): void {
    const known = [...options, "prefix"];
    const unknown = [...this.query.keys()].find((name) => !known.includes(name));
    if (unknown !== undefined) throw usage(`unknown option ${unknown}${didYouMean(unknown, known)}`);
  }

  option(name: string): string | undefined {
    return this.query.get(name) || undefined;
  }

  oneOf<T extends string>(name: string, values: readonly T[]): T | undefined {
    const given = this.option(name)?.toLowerCase();
    const value = values.find((each) => each.toLowerCase() === given);
    if (given && !value) throw usage(`the option ${name} must be one of ${values.join(", ")}`);
    return value;
  }

  flag(name: string): boolean | undefined {
    const value = this.oneOf(name, [...TRUE, ...FALSE]);
    return value === undefined ? undefined : isTrue(value);
  }
}

export function isTrue(text = ""): boolean {
  return TRUE.includes(text.toLowerCase());
}

/** A key as the path of a URL. */
export function pathOf(key: string): string {
  return key.replace(/[^\w./~-]+/g, escapeForAws);
}

/** Leaves out what is undefined. A space must not become a plus sign, which S3 would sign differently. */
export function queryOf(values: Record<string, string | undefined>): string {
  return Object.entries(values)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${escapeForAws(value)}`))
    .join("&");
}

/** The value may come from a variable that holds a key as well, so an error does not show it. */
export function endpointOf(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw usage("the service's endpoint is not an http:// or https:// URL");
}
