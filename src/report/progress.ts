import { number } from "./words";

const BAR_WIDTH = 24;
const TERMINAL_EVERY_MS = 250;
const PLAIN_EVERY_MS = 5000;
const CLEAR_LINE = "\r\x1b[K";

interface Output {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** A bar on a terminal, and a plain line now and then elsewhere. A short job shows neither. */
export class ProgressBar {
  private done = 0;
  private failed = 0;
  private drawn = false;
  private readonly started = Date.now();
  private readonly redraws: boolean;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly total: number,
    private readonly output: Output,
  ) {
    this.redraws = output.isTTY === true && process.env.TERM !== "dumb";
    this.timer = setInterval(() => this.show(), this.redraws ? TERMINAL_EVERY_MS : PLAIN_EVERY_MS).unref();
  }

  advance(failed: boolean): void {
    this.done++;
    if (failed) this.failed++;
  }

  show(now = Date.now()): void {
    const { done, total, failed } = this;
    const rate = (done * 1000) / Math.max(now - this.started, 1);
    const parts = [`${number(done)} of ${number(total)} stacks`];
    const shownRate = rate < 10 ? rate.toFixed(1) : number(Math.round(rate));
    if (done > 0) parts.push(`${shownRate}/s`, `${duration((total - done) / rate)} left`);
    if (failed > 0) parts.push(`${number(failed)} failed`);
    if (!this.redraws) return void this.output.write(`destale: ${parts.join(", ")}\n`);
    const bar = "█".repeat(Math.floor((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    // A line that wraps cannot be drawn over.
    this.output.write(CLEAR_LINE + `${bar} ${parts.join(", ")}`.slice(0, (this.output.columns || 80) - 1));
    this.drawn = true;
  }

  /** Makes way for a message. */
  clear(): void {
    if (this.drawn) this.output.write(CLEAR_LINE);
    this.drawn = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.clear();
  }
}

function duration(exact: number): string {
  const seconds = Math.ceil(exact);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}
