// Settings from the environment, and the files that they name.

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { messageOf, usage } from "../base/errors";

/** The first of some environment variables that is set and not empty. */
export function variable(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]).find(Boolean);
}

/** Reads a file, and names the setting and the path in any error. `lack` takes the place of OpenSSL's own words. */
export function readFileOf<T>(setting: string, path: string, parse: (saved: Buffer) => T, lack = ""): T {
  try {
    return parse(readFileSync(path));
  } catch (error) {
    throw usage(`${setting}: ${path}: ${messageOf(error).replace(/^error:.*/s, lack)}`);
  }
}

/** The certificates that take the place of the system's authorities, if a path is given. */
export function authoritiesAt(setting: string, path: string | undefined): Buffer | undefined {
  const checked = (bundle: Buffer): Buffer => {
    new X509Certificate(bundle);
    return bundle;
  };
  return path === undefined ? undefined : readFileOf(setting, path, checked, "it holds no certificate");
}
