/** How many resources the plugins are asked about at a time. */
export const IN_FLIGHT = 8;

/** Lets several jobs run side by side, or one alone. They start in the order in which they came. */
export class Turns {
  private free: number;
  private readonly waiting: { seats: number; start: () => void }[] = [];

  constructor(private readonly seats: number) {
    this.free = seats;
  }

  shared<T>(job: () => Promise<T>): Promise<T> {
    return this.take(1, job);
  }

  alone<T>(job: () => Promise<T>): Promise<T> {
    return this.take(this.seats, job);
  }

  private async take<T>(seats: number, job: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ seats, start });
      this.admit();
    });
    try {
      return await job();
    } finally {
      this.free += seats;
      this.admit();
    }
  }

  private admit(): void {
    for (let next = this.waiting[0]; next && next.seats <= this.free; next = this.waiting[0]) {
      this.waiting.shift();
      this.free -= next.seats;
      next.start();
    }
  }
}
