// Keeps a provider running for the probe, `--verify` and the rehearsal. A crash, a hang or a request to the
// network cannot be traced to one of several calls, so each of them is repeated alone before it is blamed.

import { Semaphore } from "async-mutex";
import type { RpcClient } from "./grpc/client";
import { RpcCode, RpcError } from "./grpc/status";
import { launchPlugin, type Running } from "./launch";
import type { Progress } from "./sandbox/jobs";

/** The provider gave no answer, or one that rests on a request which the sandbox refused. */
export class Mishap extends RpcError {
  constructor(
    readonly kind: "crashed" | "hung" | "wanted the network",
    readonly request?: string,
  ) {
    super(kind === "hung" ? RpcCode.DeadlineExceeded : RpcCode.Unavailable, `the provider ${kind}`);
  }
}

/** Keeps the record of calls that are alike, such as those about one resource type. */
export interface CallRecord {
  /** The next call is likely to have a mishap, so it goes alone at once. */
  readonly isSuspect?: boolean;
  /** Runs just before each attempt, and throws to call it off. */
  admit?(): void;
  blame(mishap: Mishap): void;
}

const CALLS_AT_ONCE = 8;
const MAX_CRASHES = 8;
const MAX_HANGS = 2;

/** For calls that are safe to repeat. After a crash or a hang, the provider starts anew. */
export class Supervisor<R extends Running = Running> {
  private readonly seats = new Semaphore(CALLS_AT_ONCE);
  private current: Promise<R> | undefined;
  private attemptsBegun = 0;
  private attemptsEnded = 0;
  private crashes = 0;
  private hangs = 0;

  /** `refused` is the growing list of the provider's requests to the network, where those spoil an answer. */
  constructor(
    private readonly start: () => Promise<R>,
    private readonly timeoutMs: number,
    private readonly refused: readonly string[] = [],
  ) {}

  /** Stands in for a client. */
  readonly call = this.callerFor({ blame: ({ kind }) => (kind === "hung" ? this.hangs++ : this.crashes++) });

  callerFor(record: CallRecord): RpcClient["call"] {
    return async (method, value, options) => {
      const ask = (client: RpcClient) =>
        client.call(method, value, { timeoutMs: this.timeoutMs, ...options });
      for (let seats = record.isSuspect ? CALLS_AT_ONCE : 1; ; seats = CALLS_AT_ONCE) {
        const answered = await this.seats.runExclusive(() => this.attempt(ask, record), seats);
        if (answered) return answered.value;
      }
    };
  }

  running(): Promise<R> {
    return (this.current ??= this.start());
  }

  /** `call` has had so many mishaps since `forgive` that the work in hand is best given up. */
  get isExhausted(): boolean {
    return this.crashes >= MAX_CRASHES || this.hangs >= MAX_HANGS;
  }

  forgive(): void {
    this.crashes = this.hangs = 0;
  }

  async stop(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.then(
      (copy) => copy.stop(),
      () => {},
    );
  }

  /** Gives nothing after a mishap that another call may have caused. */
  private async attempt<T>(
    ask: (client: RpcClient) => Promise<T>,
    record: CallRecord,
  ): Promise<{ value: T } | undefined> {
    record.admit?.();
    const endedBefore = this.attemptsEnded;
    this.attemptsBegun++;
    try {
      return { value: await this.watch(ask) };
    } catch (error) {
      if (!(error instanceof Mishap)) throw error;
      if (this.attemptsBegun > endedBefore + 1) return undefined;
      record.blame(error);
      throw error;
    } finally {
      this.attemptsEnded++;
    }
  }

  private async watch<T>(ask: (client: RpcClient) => Promise<T>): Promise<T> {
    const running = this.running();
    // What a provider asks of the network as it starts is no call's doing.
    let refusedBefore = Infinity;
    const answer = running.then(({ client }) => {
      refusedBefore = this.refused.length;
      return ask(client);
    });
    const loss = await answer.then(() => undefined, lossOf);
    const request = this.refused[refusedBefore];
    if (loss && this.current === running) await this.stop();
    if (request !== undefined) throw new Mishap("wanted the network", request);
    if (loss) throw new Mishap(loss);
    return answer;
  }
}

/** For a job in the sandbox. A bridged plugin answers GetMapping and Check unconfigured, and with no engine. */
export function supervisePlugin(path: string, timeoutMs: number): Supervisor {
  return new Supervisor<Running>(() => launchPlugin(path, [], { env: process.env }), timeoutMs);
}

export function lossOf(error: unknown): "crashed" | "hung" | undefined {
  if (!(error instanceof RpcError)) return undefined;
  if (error.status === RpcCode.DeadlineExceeded) return "hung";
  // A bridge that runs Terraform's provider as a second process outlives it, and passes its loss on as text.
  const isGone = error.status === RpcCode.Unavailable || error.message.includes("code = Unavailable");
  return isGone ? "crashed" : undefined;
}

/** Says why a call failed. Rethrows what is not a failed call, such as a provider that cannot start. */
export function whyFailed(error: unknown): string {
  if (!(error instanceof RpcError)) throw error;
  const loss = error instanceof Mishap ? error.kind : lossOf(error);
  return loss ? `the provider ${loss}` : error.message;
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
