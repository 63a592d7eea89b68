import { nameOfUrn } from "../pulumi/urn";

export function number(count: number): string {
  // Intl would add a third to the time of a small scan.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** The first few of a list, and how many more there are. `items` may be only the start of `total`. */
export function someOf(items: readonly string[], most: number, total = items.length): string {
  const rest = total - most;
  return rest > 1 ? `${items.slice(0, most).join(", ")} and ${number(rest)} more` : items.join(", ");
}

/** A few resources by the names that their program gave them. */
export function resourcesIn(
  urns: { names: readonly string[]; count: number },
  quote = (name: string): string => name,
): string {
  const names = urns.names.map((urn) => quote(nameOfUrn(urn) || urn));
  return someOf(names, 3, urns.count);
}

/** A word as a POSIX shell must be given it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
