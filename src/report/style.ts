const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

export type Color = keyof typeof CODES;
export type Paint = (color: Color, text: string) => string;

/** Colour for a terminal, as no-color.org and force-color.org describe. */
export function paintFor(stream: { isTTY?: boolean }): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb";
  return wanted && !NO_COLOR ? (color, text) => `\x1b[${CODES[color]}m${text}\x1b[0m` : (_, text) => text;
}
