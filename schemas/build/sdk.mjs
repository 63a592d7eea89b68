// Reads type tokens and property names from the declarations in a provider's npm SDK.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../test/support/places.mjs";
import { cached } from "./probing.mjs";

/** `{ resources: { TOKEN: { inputs, all, deprecated } }, types: { "module.Name": properties } }` */
export function sdkOf(provider, version) {
  return cached(`sdk-${provider}-${version}`, () => {
    const cwd = temporaryFolder();
    const tarball = execFileSync("npm", ["pack", "--silent", `@pulumi/${provider}@${version}`], { cwd });
    execFileSync("tar", ["xzf", tarball.toString().trim(), "--exclude=*.map"], { cwd });
    return read(join(cwd, "package"));
  });
}

function read(folder) {
  const text = (file) => readFileSync(join(folder, file), "utf8");
  const resources = {};
  for (const file of readdirSync(folder, { recursive: true }).sort()) {
    if (!file.endsWith(".js")) continue;
    const [, name, token] =
      /(\w+)(?:\.| \{[^]*?static )__pulumiType = '(\w+:[^']+:\w+)'/.exec(text(file)) ?? [];
    if (!token || !name) continue;
    const declarations = text(file.replace(/js$/, "d.ts"));
    const interfaces = interfacesIn(declarations);
    const type = token.split(":")[2];
    const alwaysSet = (key) =>
      new RegExp(`readonly ${key}: pulumi.Output<(?![^;]*(;\\s*\\})? \\| undefined>)`).test(declarations);
    resources[token] = {
      inputs: withOutputs(interfaces[`${type}Args`] ?? {}, alwaysSet),
      all: Object.keys(interfaces[`${type}State`] ?? {}),
      deprecated: /@deprecated[^\n]*\n[^]{0,400}?export declare class/.test(declarations),
    };
  }
  const [types, outputs] = ["types/input.d.ts", "types/output.d.ts"].map((file) => interfacesIn(text(file)));
  for (const name in types) withOutputs(types[name], (key) => outputs[name]?.[key]?.required);
  return { resources, types };
}

/** An output is always set when its attribute is required or computed. */
function withOutputs(properties, isAlwaysSet) {
  for (const key in properties) properties[key].alwaysSet = Boolean(isAlwaysSet(key));
  return properties;
}

/** The declarations are generated, so each property starts a line, one level in from its interface. */
function interfacesIn(declarations) {
  const interfaces = {};
  let namespace = "";
  let open;
  let deprecated = false;
  for (const line of declarations.split("\n")) {
    if (/^\s*(\/\*|\*)/.test(line)) {
      deprecated ||= /^\s*\* @deprecated/.test(line);
      continue;
    }
    const [, indent, name] = /^( *)(?:export )?interface (\w+) \{/.exec(line) ?? [];
    const [, depth, key, optional, type] = /^( +)(?:readonly )?"?(\w+)"?(\?)?: (.*)/.exec(line) ?? [];
    if (line.startsWith("export declare namespace")) namespace = `${line.split(" ")[3]}.`;
    else if (name) open = { indent, properties: (interfaces[(indent ? namespace : "") + name] = {}) };
    else if (open && line === `${open.indent}}`) open = undefined;
    else if (open && depth?.length === open.indent.length + 4) {
      const block = /inputs\.([\w.]+)/.exec(type)?.[1];
      open.properties[key] = { required: !optional, deprecated, isArray: type.includes("[]"), block };
    }
    deprecated = false;
  }
  return interfaces;
}
