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
