import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { messageOf, usage } from "../../base/errors";
import { readNamedFile } from "../../files/named";
import { printableJson } from "../../base/printable";
import { findBinary } from "../../plugins/binaries";
import { BINARY_PREFIX } from "../../plugins/installed";
import { probe, type Probed, type Version } from "../../probe/probe";
import { everyAttribute } from "../../probe/survey";
import { counted, number } from "../../report/words";
import { parseSchema } from "../../schema/parse";
import { validateSchema } from "../../schema/validate";
import { print } from "../../files/standard-streams";
import { writeResult } from "../../files/write";
import { progress } from "../probe-progress";
import { Outputs } from "../overwriting";
import { readSettings } from "../settings-file";
import { say } from "../terminal";

export interface ProbeFlags {
  out?: string;
  provider?: string;
  providerVersion?: string;
  config?: string;
  jobs?: number;
  timeout: number;
  verbose?: boolean;
}

const GAPS_SHOWN = 10;

export async function runProbe(args: readonly string[], flags: ProbeFlags): Promise<void> {
  const { out, provider, providerVersion: version } = flags;
  // A slip in these must not cost a whole probe.
  validateSchema({ format: 1, provider: provider ?? "any", version, resources: {} });
  if (out !== undefined) checkWritable(out);
  const versions = await Promise.all(args.map(versionAt));
  const binaries = versions.map((each) => ("path" in each ? each.path : undefined));
  new Outputs([...args, ...binaries, flags.config]).claimFile("--out", out);
  const probed = await probe(versions, {
    provider,
    version,
    jobs: flags.jobs ?? Math.min(availableParallelism(), 4),
    timeoutMs: flags.timeout * 1000,
    config: readSettings(flags.config),
    progress,
    warn: say,
  });
  const text = Buffer.from(`${printableJson(probed.schema)}\n`);
  if (out === undefined) await print([text]);
  else await writeResult(out, [out.endsWith(".gz") ? gzipSync(text) : text]);

  reportGaps(probed, flags.verbose ?? false);
  if (Object.values(probed.schema.resources).every(({ attributes }) => Object.keys(attributes).length === 0))
    return say(summaryOfPackage(probed));
  say(summaryOf(probed));
  if (versions.length === 1 && probed.schema.sources) {
    say(
      "one version cannot show that a default was removed: give the version that wrote the state before it",
    );
  }
  const target = versions.at(-1);
  if (target && "kind" in target && target.kind === "terraform") {
    const [example = ""] = Object.keys(probed.schema.resources);
    say(
      `types are named as in a package from terraform-provider (${example}): for any other, probe its plugin`,
    );
  }
}

async function versionAt(argument: string): Promise<Version> {
  if (/\.json(\.gz)?$/i.test(argument)) return readNamedFile(argument, "invalid-schema", parseSchema);
  const path = sdkFolder(argument);
  if (!path) return findBinary(argument);
  const { readSdk } = await import("../../schema/package/sdk");
  return { ...readSdk(path), kind: "sdk", path };
}

/** An SDK is named by its folder, or as a package in the nearest node_modules. A plugin in Node has a package.json too. */
function sdkFolder(argument: string): string | undefined {
  const installed = createRequire(resolve("package.json")).resolve.paths(argument) ?? [];
  const isPackageName = /^@[\w.-]+\/[\w.-]+$/.test(argument);
  const folders = [argument, ...(isPackageName ? installed.map((each) => join(each, argument)) : [])];
  const found = folders.find((folder) => existsSync(join(folder, "package.json")));
  if (!found && isPackageName)
    throw usage(`${argument} is not installed here. Get it with: npm install ${argument}`);
  return found && !readdirSync(found).some((name) => name.startsWith(BINARY_PREFIX)) ? found : undefined;
}

function checkWritable(out: string): void {
  let nearest = resolve(out);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    const isOut = nearest === resolve(out);
    if (statSync(nearest).isDirectory() === isOut)
      throw new Error(`${nearest} is ${isOut ? "a" : "no"} folder`);
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw usage(`cannot write ${out}: ${messageOf(error)}`);
  }
}

function reportGaps({ gaps }: Probed, verbose: boolean): void {
  const shown = verbose ? gaps : gaps.slice(-GAPS_SHOWN);
  for (const { source, resource, gap } of shown) say(`not learnt in full: ${resource} in ${source}: ${gap}`);
  const rest = gaps.length - shown.length;
  if (rest > 0) say(`${number(rest)} more not learnt in full: --verbose lists them`);
}

function summaryOfPackage({ schema }: Probed): string {
  const types = counted(Object.keys(schema.pulumi?.types ?? {}).length - 1, "resource");
  return Object.keys(schema.resources).length > 0
    ? `${types}. The provider is not bridged from Terraform, so it has no stale defaults`
    : `${types}, without their defaults: to learn those, probe the provider's plugin`;
}

function summaryOf({ schema }: Probed): string {
  const resources = Object.values(schema.resources);
  const all = resources.flatMap(({ attributes }) => [...everyAttribute(attributes)].map(([, each]) => each));
  const count = (what: (each: (typeof all)[number]) => unknown): number => all.filter(what).length;
  const defaults = count(
    (each) => typeof each.default === "object" || each.default === "func" || each.bridgeDefault,
  );
  const former = count((each) => each.formerDefaults?.length && (each.removed ?? each.default === "none"));
  const changed = count((each) => each.formerDefaults?.length && typeof each.default === "object");
  const unknown = count((each) => each.default === "unknown" && !each.bridgeDefault);
  return (
    `${counted(resources.length, "resource")}: ${counted(defaults, "default")}, ${number(former)} removed, ` +
    `${number(changed)} changed, ${number(unknown)} unknown`
  );
}
