// A Pulumi project in YAML, with a home and a file backend of its own, run by the real CLI.

import { equal } from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, temporaryFolder } from "../../support/places.mjs";
import { installAcme } from "./acme.mjs";
import { goProgram } from "./go.mjs";
import { expectSandbox, run } from "./sandbox.mjs";

export const PULUMI = goProgram("pulumi");
const YAML_HOST = goProgram("pulumi-language-yaml");

export const PASSPHRASE = "correct horse";

/** The environment in which the CLI runs offline. */
export function pulumiEnvironment(home, backendUrl) {
  expectSandbox();
  return {
    ...process.env,
    PATH: [dirname(PULUMI), dirname(YAML_HOST), process.env.PATH].join(":"),
    PULUMI_HOME: home,
    PULUMI_BACKEND_URL: backendUrl,
    PULUMI_CONFIG_PASSPHRASE: PASSPHRASE,
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_SKIP_CONFIRMATIONS: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    NO_COLOR: "1",
  };
}

export function succeeded(result) {
  equal(result.status, 0, result.output);
  return result;
}

export class Project {
  /** Makes project "shop" with an empty stack "dev". `env` may name another backend. */
  static async create(env = {}) {
    const project = new Project(temporaryFolder(), env);
    for (const folder of [project.folder, project.backend]) mkdirSync(folder);
    for (const major of [1, 2]) installAcme(project.home, major);
    project.write(1, {});
    await project.pulumi("stack", "init", "dev");
    return project;
  }

  constructor(root, env) {
    this.root = root;
    this.overrides = env;
    this.folder = join(root, "project");
    this.home = join(root, "home");
    this.backend = join(root, "backend");
    this.checkpoint = join(this.backend, ".pulumi/stacks/shop/dev.json");
    this.env = {
      ...pulumiEnvironment(this.home, `file://${this.backend}`),
      PULUMI_STACK: "dev",
      ACME_CALL_LOG: join(root, "calls.jsonl"),
      ...env,
    };
  }

  /** The same program and stack, from here on independent. */
  copy() {
    const root = temporaryFolder();
    cpSync(this.root, root, { recursive: true });
    const copy = new Project(root, this.overrides);
    copy.takeCalls();
    return copy;
  }

  /** Writes the program, on a major version of acme: `{ db: { type: "Cache", properties, options } }`. */
  write(major, resources) {
    const entries = Object.entries(resources).map(([name, { type, properties, options }]) => [
      name,
      { type: `acme:${type}`, properties, options: { version: `${major}.0.0`, ...options } },
    ]);
    const program = { name: "shop", runtime: "yaml", resources: Object.fromEntries(entries) };
    writeFileSync(join(this.folder, "Pulumi.yaml"), JSON.stringify(program, null, 2));
    return this;
  }

  run(command, args, options = {}) {
    return run(command, args, { cwd: this.folder, env: this.env, ...options });
  }

  tryPulumi(...args) {
    return this.run(PULUMI, args);
  }

  async pulumi(...args) {
    return succeeded(await this.tryPulumi(...args));
  }

  tryDestale(...args) {
    return this.run(process.execPath, [CLI, ...args]);
  }

  async destale(...args) {
    return succeeded(await this.tryDestale(...args));
  }

  /** The resources in the file backend's checkpoint, by name. */
  resources() {
    const { resources = [] } = JSON.parse(readFileSync(this.checkpoint, "utf8")).checkpoint.latest;
    return Object.fromEntries(resources.map((resource) => [resource.urn.split("::").at(-1), resource]));
  }

  /** The Check, Diff and Update calls that reached acme since the last time: `{ version, method, urn, news }`. */
  takeCalls() {
    const log = this.env.ACME_CALL_LOG;
    if (!existsSync(log)) return [];
    const lines = readFileSync(log, "utf8").split("\n").filter(Boolean);
    rmSync(log);
    return lines.map((line) => JSON.parse(line));
  }
}
