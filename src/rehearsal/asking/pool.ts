// Keeps plugins running, with several resources in flight. A crash, a hang or a call to the network cannot be
// traced to one of several, so each that was in flight is asked again alone, and only then blamed.

import { totalmem } from "node:os";
import { messageOf } from "../../base/errors";
import { handle, serve } from "../../plugins/grpc/server";
import { LOOPBACK } from "../../plugins/grpc/options";
import { RpcError } from "../../plugins/grpc/status";
import type { JobContext } from "../../plugins/sandbox/jobs";
import { Log } from "../../pulumi/protocol/provider";
import { type Connection, lossOf, Session, type Setup } from "./session";
import { IN_FLIGHT, Turns } from "./turns";

/** The largest plugins take over a gigabyte each. Past this many, the one that has rested longest is stopped. */
const MAX_RUNNING = Math.max(
  Math.floor(Math.min(process.constrainedMemory() || Infinity, totalmem(), 2 ** 35) / 2 ** 31),
  2,
);

export type Attempt<T> = { value: T } | { trouble: string };

type Work<T> = (connection: Connection) => Promise<T>;

export class Pool {
  private readonly turns = new Turns(IN_FLIGHT);
  /** By setup, the most recently used last. */
  private readonly running = new Map<string, Session>();
  private readonly failedStarts = new Map<string, unknown>();
  /** A resource of one of these types has stopped a plugin, so the others of its type go alone at once. */
  private readonly suspectTypes = new Set<string>();
  /** Plugins send their warnings to the engine, and some crash when there is none. */
  private readonly engine = serve([handle(Log, () => ({}))]);

  constructor(private readonly network: Pick<JobContext, "stub" | "refusals">) {}

  async ask<T>(setup: Setup, type: string, work: Work<T>): Promise<Attempt<T>> {
    const key = JSON.stringify([setup.path, setup.settings]);
    if (!this.suspectTypes.has(type)) {
      const attempt = await this.turns.shared(async () => {
        const session = this.running.get(key);
        return session && this.attempt(key, session, work);
      });
      if (attempt && "value" in attempt) return attempt;
    }
    // A plugin also starts alone, since what it asks of the network then is no resource's doing.
    return this.turns.alone(async () => {
      const session = this.running.get(key) ?? (await this.start(key, setup));
      if ("trouble" in session) return session;
      const attempt = await this.attempt(key, session, work);
      if (this.running.has(key)) this.suspectTypes.delete(type);
      else this.suspectTypes.add(type);
      return attempt;
    });
  }

  private async attempt<T>(key: string, session: Session, work: Work<T>): Promise<Attempt<T>> {
    this.running.delete(key);
    this.running.set(key, session);
    const refusals = this.network.refusals();
    let loss: ReturnType<typeof lossOf>;
    const call: Connection["call"] = (method, value, options) =>
      session.call(method, value, options).catch((error: unknown) => {
        loss ??= lossOf(error);
        throw loss ? new Lost() : error;
      });
    const value = await work({ setup: session.setup, accepts: session.accepts, call }).catch(
      (error: unknown) => {
        if (!(error instanceof Lost)) throw error;
      },
    );
    if (loss) {
      this.running.delete(key);
      await session.stop();
    }
    if (this.network.refusals() !== refusals) return { trouble: "the plugin wanted the network" };
    if (loss === "hung")
      return { trouble: `the plugin gave no answer in ${session.setup.timeoutMs / 1000} s` };
    if (loss) return { trouble: ["the plugin crashed", session.panic].filter(Boolean).join(": ") };
    return { value: value as T };
  }

  private async start(key: string, setup: Setup): Promise<Session | { trouble: string }> {
    try {
      if (this.failedStarts.has(key)) throw this.failedStarts.get(key);
      for (const [restedKey, rested] of this.running) {
        if (this.running.size < MAX_RUNNING) break;
        this.running.delete(restedKey);
        await rested.stop();
      }
      const engine = `${LOOPBACK}:${(await this.engine).port}`;
      const session = await Session.start(setup, engine, this.network.stub);
      this.running.set(key, session);
      return session;
    } catch (error) {
      this.failedStarts.set(key, error);
      if (!(error instanceof RpcError)) throw error;
      return { trouble: `the plugin could not be configured (see --config): ${messageOf(error)}` };
    }
  }
}

/** Ends the work on a resource whose plugin is gone. */
class Lost extends Error {}
