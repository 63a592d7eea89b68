/** The resource's own type token, without its parents'. */
export function typeOfUrn(urn: string): string {
  const qualified = urn.split("::")[2] ?? "";
  return qualified.slice(qualified.lastIndexOf("$") + 1);
}

/** The name that the program gave the resource. It may hold `::` itself. */
export function nameOfUrn(urn: string): string {
  return urn.split("::").slice(3).join("::");
}

const PROVIDER_PREFIX = "pulumi:providers:";

/** Whether a type is that of a provider itself, such as `pulumi:providers:aws`. */
export function isProviderType(token: string): boolean {
  return token.startsWith(PROVIDER_PREFIX);
}

/** `aws` for `aws:s3/bucket:Bucket`, and for `pulumi:providers:aws`. */
export function packageOf(token: string): string {
  if (isProviderType(token)) return token.slice(PROVIDER_PREFIX.length);
  const end = token.indexOf(":");
  return end < 0 ? token : token.slice(0, end);
}
