import { printable } from "../base/printable";
import type { Progress } from "../plugins/sandbox/jobs";
import { counted, number } from "../report/words";

/** One line that changes on a terminal, and a line for each quarter in a log. */
export function progress(step: string): Progress {
  const { stderr } = process;
  const parts = stderr.isTTY ? 200 : 4;
  let shown = 0;
  if (stderr.isTTY) stderr.write(`${printable(step)}: starting\r`);
  return (done, total) => {
    const part = Math.floor((done * parts) / total);
    if (part === shown || (!stderr.isTTY && total < 100 && done < total)) return;
    shown = part;
    const line = `${printable(step)}: ${number(done)} of ${counted(total, "resource")}`;
    stderr.write(stderr.isTTY && done < total ? `${line}\r` : `${line}\n`);
  };
}
