// Takes the stale defaults out of one provider's Diff and Update requests. A request that cannot be read or
// judged passes unchanged.

import { remembered } from "../base/remembered";
import { typeOfUrn } from "../pulumi/urn";
import { DEFAULTS_KEY, UNKNOWN } from "../pulumi/special-values";
import type { RpcClient } from "../plugins/grpc/client";
import { type ListedKey, listedKeys, listOf, withoutDefaults, withoutKeys } from "../pulumi/listed-defaults";
import { message, string } from "../pulumi/protocol/messages";
import { Check, Diff } from "../pulumi/protocol/provider";
import { type AnsweredKey, askCheck, suppliedBy } from "../plugins/ask-check";
import { type Struct, struct } from "../pulumi/protocol/struct";
import { frame, replaceField, unframe } from "./relay/bodies";
import type { Interceptor } from "./relay/relay";
import type { FittedSchema } from "./schemas";
import type { Tally } from "./tally";

/** Diff and Update give these fields the same numbers. Only what is needed is decoded, since outputs can be large. */
const NEWS = 4;
const changeRequest = message({ urn: [2, string], news: [NEWS, struct] });
const checkRequest = message({ urn: [1, string] });

const CHECK_TIMEOUT_MS = 120_000;
/** Older bridges wrote an empty list into every map. */
const INNER_LISTS = { emptyLists: true };

export class Stripper implements Interceptor {
  /** The provider's answers to the engine's Checks, by URN, not yet decoded. */
  private readonly answers = new Map<string, Buffer[]>();
  /** The types whose Check writes a `__defaults`, and so takes one anywhere. */
  private readonly listingTypes = new Set<string>();

  constructor(
    private readonly provider: Pick<RpcClient, "call">,
    private readonly tally: Tally,
    private readonly schema?: FittedSchema,
  ) {}

  checked(request: Buffer, response: Buffer): void {
    try {
      const { urn } = checkRequest.decode(unframe(request));
      // A copy, since a view would keep the socket's whole chunk alive.
      remembered(this.answers, urn, () => []).push(Buffer.from(response));
    } catch {
      // An engine that compresses this request compresses Diff and Update too, and those then pass.
    }
  }

  rewrite(method: string, body: Buffer): Buffer | Promise<Buffer> {
    const unread = (): Buffer => {
      this.tally.unread++;
      return body;
    };
    try {
      if (method === "Diff") this.noteReplacements(body);
      const rewritten = body.includes(DEFAULTS_KEY) ? this.withoutStale(body) : body;
      return rewritten instanceof Promise ? rewritten.catch(unread) : rewritten;
    } catch {
      return unread();
    }
  }

  private noteReplacements(body: Buffer): void {
    if (!this.schema) return;
    const { urn, news = {}, olds = {} } = Diff.request.decode(unframe(body));
    const hazards = this.schema.replacements(urn, news, olds);
    this.tally.setReplacements(urn, hazards, { isPlanned: this.answers.has(urn) });
  }

  private withoutStale(body: Buffer): Buffer | Promise<Buffer> {
    const request = unframe(body);
    const { urn, news = {} } = changeRequest.decode(request);
    const candidates = this.notFromCheck(urn, listedKeys(news, INNER_LISTS));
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
    const bySchema = this.schema?.judge(typeOfUrn(urn), news);
    if (!bySchema) return this.ask(urn, news, ["dropped"]).then(strip);
    // Stored inputs with unknowns in them mean that the engine is asking whether to delete this resource
    // along with one that it depends on. It acts on that answer with no Check, so a schema is not enough.
    const needsProof = request.includes(UNKNOWN) && !this.answers.has(urn);
    if (bySchema.length === 0 || !(needsProof || this.schema?.isApproximate)) return strip(bySchema);
    return this.ask(urn, news, needsProof ? ["dropped"] : ["dropped", "unknown"]).then((paths) =>
      strip(bySchema.filter((path) => paths.includes(path))),
    );
  }

  private notFromCheck(urn: string, keys: ListedKey[]): ListedKey[] {
    for (const answer of this.answers.get(urn) ?? []) {
      const supplies = suppliedBy(Check.response.decode(unframe(answer)).inputs ?? {});
      keys = keys.filter((key) => !supplies(key));
    }
    return keys;
  }

  /** The paths for which the provider gives one of these answers. None, if its Check fails. */
  private async ask(urn: string, news: Struct, wanted: AnsweredKey["answer"][]): Promise<string[]> {
    const { keys, failure } = await askCheck(this.provider, urn, news, { timeoutMs: CHECK_TIMEOUT_MS });
    if (failure !== undefined) {
      this.tally.unanswered.add(urn);
      return [];
    }
    const lists = listedKeys(news, INNER_LISTS).filter(({ steps }) => steps.at(-1) === DEFAULTS_KEY);
    const refused = lists.length > 0 && (await this.refusesLists(urn, news)) ? lists : [];
    return [...keys.filter(({ answer }) => wanted.includes(answer)), ...refused].map(({ path }) => path);
  }

  /** The Plugin Framework's Check writes no list, and fails on one inside a map. It ignores one anywhere else. */
  private async refusesLists(urn: string, stored: Struct): Promise<boolean> {
    if (this.listingTypes.has(typeOfUrn(urn))) return false;
    const check = (news: Struct) =>
      this.provider
        .call(Check, { urn, olds: stored, news }, { timeoutMs: CHECK_TIMEOUT_MS })
        .catch(() => undefined);
    const bare = await check(withoutDefaults(stored));
    if (!bare) this.tally.unanswered.add(urn);
    else if (listOf(bare.inputs)) this.listingTypes.add(typeOfUrn(urn));
    else return !(await check(stored));
    return false;
  }
}
