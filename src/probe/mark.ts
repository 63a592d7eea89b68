// Whatever the probe makes up bears a mark, so that an echo of it is never taken for a default.

export { MARK_UUID } from "../plugins/sandbox/environment";

export const MARK = "destale-probe";
export const MARK_NUMBER = 7919;
/** The providers check these, so they have to be real. No default names one. */
export const REGIONS = { aws: "af-south-1", google: "asia-southeast2" };

const MARKS = [MARK, String(MARK_NUMBER), ...Object.values(REGIONS)];

export function bearsMark(value: unknown): boolean {
  const text = JSON.stringify(value).toLowerCase();
  return MARKS.some((mark) => text.includes(mark));
}
