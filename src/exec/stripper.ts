// Decides what one running provider is spared. Whatever it cannot read or judge passes as it came.

import { typeOfUrn } from "../pulumi/urn";
import { DEFAULTS_KEY, UNKNOWN } from "../pulumi/special-values";
import type { RpcClient } from "../plugins/grpc/client";
import { type ListedKey, listedKeys, withoutKeys } from "../pulumi/listed-defaults";
import { message, string } from "../pulumi/protocol/messages";
import { Check } from "../pulumi/protocol/provider";
import { askCheck, suppliedBy } from "../plugins/ask-check";
import { type Struct, struct } from "../pulumi/protocol/struct";
import { frame, replaceField, unframe } from "./relay/bodies";
import type { Interceptor } from "./relay/relay";
import type { Judge } from "./schemas";
import type { Tally } from "./tally";

/** Diff and Update give these two fields the same numbers. */
const NEWS = 4;
const changeRequest = message({ urn: [2, string], news: [NEWS, struct] });
const checkRequest = message({ urn: [1, string] });

const CHECK_TIMEOUT_MS = 120_000;

export class Stripper implements Interceptor {
  /** The provider's answers to the engine's Checks, by URN, not yet decoded. */
  private readonly answers = new Map<string, Buffer[]>();

  constructor(
    private readonly provider: Pick<RpcClient, "call">,
    private readonly judge: Judge | undefined,
    private readonly tally: Tally,
  ) {}

  checked(request: Buffer, response: Buffer): void {
    try {
      const { urn } = checkRequest.decode(unframe(request));
      // A copy, since a view would keep the socket's whole chunk alive.
      this.answers.set(urn, [...(this.answers.get(urn) ?? []), Buffer.from(response)]);
    } catch {
      // An engine that compresses this request compresses Diff and Update too, and those then pass.
    }
  }

  rewrite(_method: string, body: Buffer): Buffer | Promise<Buffer> {
    if (!body.includes(DEFAULTS_KEY)) return body;
    const unread = (): Buffer => {
      this.tally.unread++;
      return body;
    };
    try {
      const rewritten = this.withoutStale(body);
      return rewritten instanceof Promise ? rewritten.catch(unread) : rewritten;
    } catch {
      return unread();
    }
  }

  private withoutStale(body: Buffer): Buffer | Promise<Buffer> {
    const request = unframe(body);
    const { urn, news = {} } = changeRequest.decode(request);
    const candidates = this.notFromCheck(urn, listedKeys(news));
    // In a deployment the new inputs are Check's own, so most calls end here.
    if (candidates.length === 0) return body;

    const strip = (stalePaths: readonly string[]): Buffer => {
      const paths = new Set(stalePaths);
      const stale = candidates.filter(({ path }) => paths.has(path));
      if (stale.length === 0) return body;
      const rewritten = frame(replaceField(request, NEWS, struct.encode(withoutKeys(news, stale))));
      this.tally.addStrips(urn, stale);
      return rewritten;
    };
    const bySchema = this.judge?.(typeOfUrn(urn), news);
    if (!bySchema) return this.ask(urn, news).then(strip);
    // Stored inputs with unknowns in them mean that the engine is asking whether to delete this resource
    // along with one that it depends on. It acts on that answer with no Check, so a schema is not enough.
    if (bySchema.length === 0 || !request.includes(UNKNOWN) || this.answers.has(urn)) return strip(bySchema);
    return this.ask(urn, news).then((dropped) => strip(bySchema.filter((path) => dropped.includes(path))));
  }

  private notFromCheck(urn: string, keys: ListedKey[]): ListedKey[] {
    for (const answer of this.answers.get(urn) ?? []) {
      const supplies = suppliedBy(Check.response.decode(unframe(answer)).inputs ?? {});
      keys = keys.filter((key) => !supplies(key));
    }
    return keys;
  }

  private async ask(urn: string, news: Struct): Promise<string[]> {
    const { keys, failure } = await askCheck(this.provider, urn, news, { timeoutMs: CHECK_TIMEOUT_MS });
    if (failure !== undefined) this.tally.unanswered.add(urn);
    return keys.filter(({ answer }) => answer === "dropped").map(({ path }) => path);
  }
}
