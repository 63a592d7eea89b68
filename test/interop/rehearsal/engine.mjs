// The oracle: what the real `pulumi preview` does to stored resources, under a program that sets what theirs did.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { startStub } from "../../../dist/plugins/sandbox/environment.js";
import { CLI, temporaryFolder } from "../../support/places.mjs";
import { pulumiEnvironment } from "../support/project.mjs";
import { run } from "../support/sandbox.mjs";

const pulumi = createRequire(import.meta.url)("@pulumi/pulumi");

/** Inline programs share this process's handler of uncaught errors, so one may be blamed for an earlier one's late call. */
const LOST_ENGINE = "One or more errors occurred: 14 UNAVAILABLE";

export const nameOf = ({ urn }) => urn.split("::").at(-1);

/** A Pulumi home, and one stack on disk whose program is given anew for each operation. */
export class Engine {
  home = temporaryFolder();
  backend = temporaryFolder();
  checkpoint = join(this.backend, ".pulumi/stacks/shop/dev.json");
  env = pulumiEnvironment(this.home, `file://${this.backend}`);

  async open() {
    // Google's provider asks who it is as it starts. It takes a refusal, but retries for minutes if nothing answers.
    this.env.HTTPS_PROXY = await startStub();
    // The Automation API looks for the CLI on this process's own PATH.
    process.env.PATH = this.env.PATH;
    const stack = { projectName: "shop", stackName: "dev", program: async () => void this.program() };
    this.stack = await pulumi.automation.LocalWorkspace.createStack(stack, { envVars: this.env });
    return this;
  }

  pulumi(...args) {
    return run("pulumi", args, { env: this.env, cwd: this.stack.workspace.workDir });
  }

  destale(...args) {
    return run(process.execPath, [CLI, ...args], { env: this.env });
  }

  /** Adds the JSON `report`. */
  async json(...args) {
    const result = await this.destale(...args, "--json");
    if (!result.stdout) throw new Error(result.stderr);
    return { ...result, report: JSON.parse(result.stdout) };
  }

  resources() {
    return JSON.parse(readFileSync(this.checkpoint, "utf8")).checkpoint.latest.resources;
  }

  /** Each resource is `{ name, type, inputs, options }`. With no `settings` they use the default provider. */
  declare(resources, { name, version, settings }) {
    this.program = () => {
      const provider = settings && new pulumi.ProviderResource(name, "explicit", settings, { version });
      for (const each of resources)
        new pulumi.CustomResource(each.type, each.name, each.inputs, { ...each.options, provider, version });
    };
  }

  async up(resources, target) {
    this.declare(resources, target);
    await this.stack.up();
  }

  /** Makes these the stack's only resources, beside its providers. */
  store(resources) {
    const document = JSON.parse(readFileSync(this.checkpoint, "utf8"));
    Object.assign((document.checkpoint.latest ??= {}), { resources });
    writeFileSync(this.checkpoint, JSON.stringify(document));
  }

  /** One preview. Gives each step's operation by the resource's name, and the errors. */
  async preview(options = {}, tries = 3) {
    const operations = {};
    const errors = [];
    const onEvent = ({ resourcePreEvent: step, diagnosticEvent: diagnostic }) => {
      if (step && ["same", "update", "replace"].includes(step.metadata.op))
        operations[nameOf(step.metadata)] = step.metadata.op;
      if (diagnostic?.severity === "error") errors.push(`${diagnostic.urn} ${diagnostic.message}`);
    };
    await this.stack.preview({ ...options, onEvent }).catch((error) => errors.push(error.message));
    if (tries > 1 && errors[0]?.includes(LOST_ENGINE)) return this.preview(options, tries - 1);
    return { operations, errors };
  }

  /**
   * Each declared resource's outcome, by name. A preview stops at an error, so those that it blames are taken
   * out of the stack and it runs again. The stack is left as it was.
   */
  async outcomes(declared, target, options) {
    const stored = this.resources();
    const outcomes = {};
    for (let left = declared; left.length > 0;) {
      this.store(stored.filter((each) => !(nameOf(each) in outcomes)));
      this.declare(left, target);
      const { operations, errors } = await this.preview(options);
      const blamed = left.filter(({ type, name }) => errors[0]?.match(new RegExp(`${type}::${name}\\b`)));
      if (errors.length > 0 && blamed.length === 0) throw new Error(errors.join("\n"));
      for (const { name } of errors.length > 0 ? blamed : left)
        outcomes[name] = errors.length > 0 ? "error" : operations[name];
      left = left.filter(({ name }) => !(name in outcomes));
    }
    this.store(stored);
    return outcomes;
  }
}

/** A rehearsal's outcomes by resource name, with the `same` that a report leaves out. */
export function outcomesOf({ rehearsal }, names, when) {
  const listed = new Map(rehearsal.resources.map((resource) => [nameOf(resource), resource]));
  return Object.fromEntries(names.map((name) => [name, listed.has(name) ? when(listed.get(name)) : "same"]));
}

/** What a program set, given the inputs that were stored for it. */
function programsPart(value) {
  if (Array.isArray(value)) return value.map(programsPart);
  if (typeof value !== "object" || value === null) return value;
  const { __defaults: listed = [], ...members } = value;
  const given = Object.entries(members).filter(([key]) => !listed.includes(key));
  return Object.fromEntries(given.map(([key, member]) => [key, programsPart(member)]));
}

/** Resources from elsewhere, moved to the top of the engine's stack, under an explicit provider. */
export function rehomed(resources, { name, version, settings }) {
  const urn = (type, name) => `urn:pulumi:dev::shop::${type}::${name}`;
  const root = { urn: urn("pulumi:pulumi:Stack", "shop-dev"), type: "pulumi:pulumi:Stack", custom: false };
  const [type, inputs] = [`pulumi:providers:${name}`, { ...settings, version }];
  const provider = {
    urn: urn(type, "explicit"),
    type,
    custom: true,
    id: "1",
    inputs,
    outputs: inputs,
    parent: root.urn,
  };
  const moved = resources.map(({ type, id, inputs, outputs, ignoreChanges }, index) => ({
    ...{ urn: urn(type, `r${index}`), type, custom: true, id, inputs, outputs, ignoreChanges },
    ...{ parent: root.urn, provider: `${provider.urn}::1` },
  }));
  const declared = moved.map((resource) => ({
    name: nameOf(resource),
    type: resource.type,
    // AWS 6 stores this output among the inputs, and no program sets it.
    inputs: { ...programsPart(resource.inputs), tagsAll: undefined },
    options: { ignoreChanges: resource.ignoreChanges },
  }));
  return { stored: [root, provider, ...moved], declared };
}
