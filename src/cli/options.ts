// Readers of the values that several commands' options take.

import { InvalidArgumentError } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function count(most = 999_999_999): (value: string) => number {
  return (value) => {
    if (/^[1-9]\d*$/.test(value) && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Expected a whole number from 1 to ${most}.`);
  };
}

/** Some of these names, with commas between them. The option may be given more than once. */
export function namesFrom<Name extends string>(
  names: readonly Name[],
): (list: string, earlier?: Name[]) => Name[] {
  return (list, earlier = []) => {
    const named = list.split(",").map((name) => {
      const found = names.find((each) => each === name.trim());
      if (!found) throw new InvalidArgumentError(`"${name}" is not one of ${names.join(", ")}.`);
      return found;
    });
    return [...new Set([...earlier, ...named])];
  };
}
