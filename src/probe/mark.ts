// Whatever the probe makes up bears a mark, so that an echo of it is never taken for a default.

import { hostname } from "node:os";

export const MARK = "destale-probe";
export const MARK_NUMBER = 7919;
/** The providers check these, so they have to be real. No default names one. */
export const REGIONS = { aws: "af-south-1", google: "asia-southeast2" };

const MARKS = [MARK, String(MARK_NUMBER), ...Object.values(REGIONS)];

/** The sandbox's folder is a provider's home, working folder and PATH. Its stub listens on a high port. */
const SANDBOX = /[\\/]destale-[a-z\d]{6}|127\.0\.0\.1:[3-6]\d{4}/i;

export function namesSandbox(value: unknown): boolean {
  return SANDBOX.test(JSON.stringify(value));
}

/** Whether a value comes from a made-up setting, or from the place and time of the probe. */
export function bearsMark(value: unknown): boolean {
  const text = JSON.stringify(value).toLowerCase();
  const today = new Date().toISOString().slice(0, 10);
  const host = hostname().toLowerCase();
  const namesHost = host !== "localhost" && text.split(/[^\w.-]+/).includes(host);
  return namesHost || namesSandbox(value) || [...MARKS, today].some((mark) => text.includes(mark));
}
