/** The value of a text that need not be JSON. */
export function parsedOr(text: string, fallback?: unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return fallback;
  }
}
