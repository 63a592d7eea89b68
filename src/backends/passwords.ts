// A backend's URL goes into plans, logs, reports and errors, so none of those may get one with a password.

const SECRET_OPTION = /(^sig|password|passwd|pwd|secret|token|signature|credential|key_?id|account_?key)$/i;
/** It ends like a credential's name, but names a key in KMS. */
const KMS_KEY_OPTION = "kmskeyid";

/** `user:password@`. As in Go, the last `@` before the path ends it, and the user's name may have one too. */
const USER_INFO = /^([^/?#:]*):[^/?#]*@/;
/** The same with a `/`, `?` or `#` left unescaped in the password, which then cannot be taken for a port. */
const BROKEN_USER_INFO = /^([^/?#:[]*):(?!\d*(?:[/?#]|$)).*@/s;

export function hasPassword(url: string): boolean {
  const [, rest] = splitAtHost(url);
  if (USER_INFO.test(rest) || BROKEN_USER_INFO.test(rest)) return true;
  return [...new URLSearchParams(/\?(.*)/s.exec(rest)?.[1]?.replaceAll(";", "&"))].some(
    ([name, value]) =>
      (SECRET_OPTION.test(name) && name !== KMS_KEY_OPTION) ||
      // An endpoint is a URL in its turn, with or without a scheme.
      ((name === "endpoint" || value.includes("://")) && hasPassword(value)),
  );
}

/** A URL as reports show it: without options, which may be long, or a password. */
export function labelOf(url: string): string {
  const [scheme, rest] = splitAtHost(url);
  const shown = rest.replace(USER_INFO.test(rest) ? USER_INFO : BROKEN_USER_INFO, "$1@");
  return scheme ? scheme + shown.replace(/(\?|&\w+=).*/s, "") : url;
}

/** For another program's message, which may quote a URL that it got from the environment. */
export function withoutPasswords(message: string): string {
  return message.replace(/\b[a-z][a-z\d+.-]*:\/\/\S+/gi, (url) => (hasPassword(url) ? labelOf(url) : url));
}

function splitAtHost(url: string): [scheme: string, rest: string] {
  const scheme = /^(pulumi:)?[a-z][a-z\d+.-]*:\/\//i.exec(url)?.[0] ?? "";
  return [scheme, url.slice(scheme.length)];
}
