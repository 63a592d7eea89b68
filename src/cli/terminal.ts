import { usage } from "../base/errors";
import { printable } from "../base/printable";

export function say(message: string): void {
  process.stderr.write(`destale: ${printable(message)}\n`);
}

export function checkCanAsk(otherwise: string): void {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw usage(`there is no terminal to ask on: ${otherwise}`);
}

/** Anything but yes is no, the end of input and Ctrl-C included. */
export async function confirm(question: string): Promise<boolean> {
  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    lines.on("close", () => resolve(false));
    lines.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      lines.close();
    });
  });
}
