import type { RpcClient } from "./grpc/client";
import { Code, RpcError } from "./grpc/status";
import type { Progress } from "../probe/survey";

export interface Running {
  client: RpcClient;
  stop(): Promise<void>;
}

const MAX_CRASHES = 8;
const MAX_HANGS = 2;

/** Keeps one copy of a provider running. Calls go one at a time, so a crash has only one suspect. */
export class Supervisor {
  private crashes = 0;
  private hangs = 0;
  private running: Running | undefined;

  constructor(
    private readonly start: () => Promise<Running>,
    private readonly timeoutMs: number,
  ) {}

  /** Stands in for a client. After a crash or a hang, the next call starts the provider anew. */
  readonly call: RpcClient["call"] = async (method, value, options) => {
    const { client } = await this.ready();
    try {
      return await client.call(method, value, { timeoutMs: this.timeoutMs, ...options });
    } catch (error) {
      if (error instanceof RpcError && LOSSES.has(error.status)) {
        if (error.status === Code.Unavailable) this.crashes++;
        else this.hangs++;
        await this.stop();
      }
      throw error;
    }
  };

  /** It has been restarted so often since `forgive` that the work in hand is best given up. */
  get isExhausted(): boolean {
    return this.crashes >= MAX_CRASHES || this.hangs >= MAX_HANGS;
  }

  forgive(): void {
    this.crashes = this.hangs = 0;
  }

  private async ready(): Promise<Running> {
    return (this.running ??= await this.start());
  }

  async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.stop();
  }
}

const LOSSES = new Map([
  [Code.Unavailable, "the provider crashed"],
  [Code.DeadlineExceeded, "the provider hung"],
]);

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
