import { own } from "../base/objects";
import { Redactor } from "../planning/redaction";
import { UNLISTED } from "../planning/spec";
import { schemaOf } from "./define";
import { referenceDocs } from "./docs";
import { packageSchema } from "./package-schema";
import type { Provider } from "./types";

export interface RunningProvider {
  /** On the loopback interface. */
  port: number;
  close(): Promise<void>;
}

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

const FLAGS = `
  --schema          print its schema file, for destale scan
  --package-schema  print Pulumi's package schema, for SDKs
  --docs            print reference docs in Markdown
`;

const PRINTERS: Record<string, (provider: Provider) => string> = {
  "--schema": (provider) => json(schemaOf(provider)),
  "--package-schema": (provider) => json(packageSchema(provider)),
  "--docs": (provider) => referenceDocs(schemaOf(provider)),
  "--help": ({ name, version }) => `The Pulumi provider ${name} ${version}. Pulumi starts it.\n${FLAGS}`,
};

/**
 * A plugin's whole `main`: serves the provider, and prints its port for the engine. With `--schema`,
 * `--package-schema`, `--docs` or `--help`, it prints that and serves nothing.
 */
export async function serve(
  provider: Provider,
  args: readonly string[] = process.argv.slice(2),
): Promise<void> {
  const print = args.map((each) => own(PRINTERS, each)).find(Boolean);
  if (!print) process.on("uncaughtException", crash);
  process.stdout.write(print ? print(provider) : `${(await listen(provider, args)).port}\n`);
}

/** Node itself would print an error that no handler awaited whole, with any secret in it. */
function crash(error: unknown): never {
  const message = new Redactor(UNLISTED, { values: [], hasOthers: true }).error(error);
  const frames = (error instanceof Error && error.stack?.match(/^ {4}at .*:\d+:\d+\)?$/gm)) || [];
  console.error([`the provider crashed: ${message}`, ...frames].join("\n"));
  process.exit(1);
}

/** Serves the provider protocol without printing anything. `args` may hold the engine's address. */
export async function listen(provider: Provider, args: readonly string[] = []): Promise<RunningProvider> {
  // Loaded here, since a dynamic provider and a Check hook need none of it.
  const { startServer } = await import("./grpc/handlers");
  return startServer(provider, args);
}
