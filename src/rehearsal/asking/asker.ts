// This process's side of the sandbox: it puts the questions in order, and makes the answers safe to show.

import { Semaphore } from "async-mutex";
import { byText } from "../../base/order";
import { remembered } from "../../base/remembered";
import type { Sandbox } from "../../plugins/sandbox/sandbox";
import { isProviderType, nameOfUrn } from "../../pulumi/urn";
import type { Catalog } from "../../schema/catalog";
import type { Attributes } from "../../schema/types";
import { Mask } from "../masking/mask";
import { holdsSecret, type SchemaWords, schemaWordsOf } from "../masking/words";
import type { Resource } from "../state/resources";
import type { RehearsedResource } from "../types";
import type { PluginAnswer } from "./answer";
import type { jobs, SettingsAnswers } from "./jobs";
import type { Setup } from "./pool";
import type { StoredSettings } from "./question";

/** Bounds how many resources are parsed at a time, with enough that the plugin never waits for one. */
const RESOURCES_AT_ONCE = 16;

export class Asker {
  private readonly turns = new Semaphore(RESOURCES_AT_ONCE);
  /** By setup, the number of its last turn. */
  private readonly lastTurns = new Map<string, number>();
  private turnCount = 0;
  /** Most stacks of a fleet have the same few settings. */
  private readonly settingsAnswers = new Map<string, Promise<SettingsAnswers>>();
  /** By path. From its first secret on, anything that a plugin says may quote one. */
  private readonly pluginsWithSecrets = new Set<string>();
  private readonly wordsByType = new Map<string, Promise<SchemaWords>>();

  constructor(
    readonly sandbox: Sandbox<typeof jobs>,
    private readonly catalog: Catalog,
  ) {}

  /**
   * Does work that uses a setup, once all earlier work on other setups is done. Only so many copies of a plugin
   * fit in memory, so going back and forth would start each again and again.
   */
  inTurn<Result>(setup: Setup, work: () => Promise<Result>): Promise<Result> {
    const key = JSON.stringify(setup);
    if (this.lastTurns.get(key) !== this.turnCount) void this.turns.runExclusive(() => {}, RESOURCES_AT_ONCE);
    this.lastTurns.set(key, ++this.turnCount);
    return this.turns.runExclusive(work);
  }

  /** Equal setups come together, and first those that were used last, which are the likeliest to be running still. */
  inBestOrder<T extends { setup: Setup }>(users: readonly T[]): T[] {
    const lastTurn = (key: string): number => this.lastTurns.get(key) ?? 0;
    return users
      .map((user) => ({ user, key: JSON.stringify(user.setup) }))
      .sort((a, b) => lastTurn(b.key) - lastTurn(a.key) || byText(a.key, b.key))
      .map(({ user }) => user);
  }

  /** The plugin is asked unconfigured, as by the engine. A configured one would take these settings for its own. */
  aboutSettings(plugin: Setup, stored: StoredSettings): Promise<SettingsAnswers> {
    const setup = { ...plugin, settings: undefined };
    const key = JSON.stringify([setup.path, nameOfUrn(stored.urn), stored.settings]);
    return remembered(this.settingsAnswers, key, async () => {
      const answers = await this.inTurn(setup, () =>
        this.sandbox.run("askAboutSettings", { ...stored, setup }),
      );
      if (Object.values(answers).some(({ outcome }) => outcome === "unknown"))
        this.settingsAnswers.delete(key);
      return answers;
    });
  }

  about(setup: Setup, resource: Resource): Promise<PluginAnswer> {
    if (holdsSecret([resource.inputs, resource.outputs])) this.pluginsWithSecrets.add(setup.path);
    return this.sandbox.run("ask", { setup, resource });
  }

  /** By the provider's schema, or else by the plugin itself. */
  async attributesOf(setup: Setup, type: string): Promise<Attributes> {
    if (this.catalog.covers(setup.name) || isProviderType(type))
      return this.catalog.find(type)?.resource.attributes ?? {};
    return (await this.sandbox.run("attributes", { setup, type })) ?? {};
  }

  /** An answer's paths and words, as a report may show them. */
  async masked(
    setup: Setup,
    resource: Resource,
    { paths = [], message, said, request, isBeforeSecrets }: PluginAnswer,
  ): Promise<Pick<RehearsedResource, "paths" | "message">> {
    if (paths.length === 0 && !said && !request) return { message };
    const { type } = resource;
    const words = await remembered(this.wordsByType, type, async () =>
      schemaWordsOf(await this.attributesOf(setup, type), this.catalog.targetOf(type).pulumi),
    );
    const mask = new Mask(resource, setup.settings, words);
    const mayHoldSecret = this.pluginsWithSecrets.has(setup.path) && !isBeforeSecrets;
    const quoted = request ? mask.request(request, mayHoldSecret) : said && mask.message(said, mayHoldSecret);
    return {
      paths: paths.length > 0 ? mask.paths(paths) : undefined,
      message: [message, quoted].filter(Boolean).join(": ") || undefined,
    };
  }
}
