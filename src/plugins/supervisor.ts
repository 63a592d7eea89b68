import type { RpcClient } from "./grpc/client";
import { Code, RpcError } from "./grpc/status";
import type { Progress } from "./sandbox/jobs";

export interface Running {
  client: RpcClient;
  stop(): Promise<void>;
}

const MAX_CRASHES = 8;
const MAX_HANGS = 2;

/** Keeps one copy of a provider running, for calls that are safe to repeat. */
export class Supervisor {
  private crashes = 0;
  private hangs = 0;
  private running: Promise<Running> | undefined;
  /** Each call in flight, and whether another has been in flight beside it. */
  private readonly inFlight = new Map<Promise<unknown>, boolean>();
  /** Settles when the calls that are being repeated alone have ended. */
  private repeats: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly start: () => Promise<Running>,
    private readonly timeoutMs: number,
  ) {}

  /**
   * Stands in for a client. After a crash or a hang, the provider starts anew. Any call in flight may have
   * caused it, so each of them is then repeated alone.
   */
  readonly call: RpcClient["call"] = async (method, value, options) => {
    const attempt = () =>
      this.attempt((client) => client.call(method, value, { timeoutMs: this.timeoutMs, ...options }));
    for (let awaited; awaited !== this.repeats;) await (awaited = this.repeats);
    const first = attempt();
    this.inFlight.set(first, false);
    if (this.inFlight.size > 1) for (const each of this.inFlight.keys()) this.inFlight.set(each, true);
    try {
      return await first;
    } catch (error) {
      if (!this.inFlight.get(first) || !isLoss(error)) this.blame(error);
    } finally {
      this.inFlight.delete(first);
    }
    const alone = Promise.allSettled([this.repeats, ...this.inFlight.keys()]).then(attempt);
    this.repeats = alone.catch(() => {});
    return alone.catch((error: unknown) => this.blame(error));
  };

  /** It has been restarted so often since `forgive` that the work in hand is best given up. */
  get isExhausted(): boolean {
    return this.crashes >= MAX_CRASHES || this.hangs >= MAX_HANGS;
  }

  forgive(): void {
    this.crashes = this.hangs = 0;
  }

  async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.then(
      (copy) => copy.stop(),
      () => {},
    );
  }

  private async attempt<T>(ask: (client: RpcClient) => Promise<T>): Promise<T> {
    const running = (this.running ??= this.start());
    try {
      return await ask((await running).client);
    } catch (error) {
      if (isLoss(error) && this.running === running) await this.stop();
      throw error;
    }
  }

  private blame(error: unknown): never {
    if (isLoss(error) && error.status === Code.Unavailable) this.crashes++;
    else if (isLoss(error)) this.hangs++;
    throw error;
  }
}

const LOSSES = new Map([
  [Code.Unavailable, "the provider crashed"],
  [Code.DeadlineExceeded, "the provider hung"],
]);

/** The provider crashed or hung, and so gave no answer at all. */
function isLoss(error: unknown): error is RpcError {
  return error instanceof RpcError && LOSSES.has(error.status);
}

/** Says why a call failed. Rethrows what is not a failed call, such as a provider that cannot start. */
export function whyFailed(error: unknown): string {
  if (!(error instanceof RpcError)) throw error;
  return LOSSES.get(error.status) ?? error.message;
}

/** Shares the items out among the providers, and stops them all at the end. */
export async function shareOut<S extends { stop(): Promise<void> }, Item, Result>(
  providers: readonly S[],
  items: readonly Item[],
  work: (provider: S, item: Item) => Promise<Result>,
  progress: Progress,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  let done = 0;
  const drain = async (provider: S): Promise<void> => {
    for (const [index, item] of queue) {
      results[index] = await work(provider, item);
      progress(++done, items.length);
    }
  };
  await Promise.all(providers.map((provider) => drain(provider).finally(() => provider.stop())));
  return results;
}
