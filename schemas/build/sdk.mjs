// Reads type tokens, aliases and properties from the declarations in a provider's npm SDK.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../test/support/places.mjs";
import { cached } from "./cache.mjs";

/**
 * `{ resources: { TOKEN: { inputs, outputs, all, aliases, deprecated } }, settings, types: { NAME: properties } }`
 * A property is `{ type, required, alwaysSet, deprecated }`, where `deprecated` is the notice.
 */
export function sdkOf(provider, version) {
  return cached(`declarations-${provider}-${version}`, () => {
    const cwd = temporaryFolder();
    const tarball = execFileSync("npm", ["pack", "--silent", `@pulumi/${provider}@${version}`], { cwd });
    execFileSync("tar", ["xzf", tarball.toString().trim(), "--exclude=*.map"], { cwd });
    return readSdk(join(cwd, "package"));
  });
}

export function readSdk(folder) {
  const text = (file) => readFileSync(join(folder, file), "utf8");
  const resources = {};
  for (const file of readdirSync(folder, { recursive: true }).sort()) {
    if (!file.endsWith(".js")) continue;
    const code = text(file);
    const [, token] = /__pulumiType = '([\w-]+:[^']+:\w+)'/.exec(code) ?? [];
    if (!token) continue;
    const declarations = text(file.replace(/js$/, "d.ts"));
    const declared = declaredIn(declarations);
    const [, name] = /^export declare class (\w+)/m.exec(declarations);
    const aliases = /const aliasOpts = .*/.exec(code)?.[0].matchAll(/type: "([^"]+)"/g) ?? [];
    resources[token] = {
      inputs: withOutputs(declared[`${name}Args`], declared[name]),
      outputs: declared[name],
      all: Object.keys(declared[`${name}State`] ?? {}),
      aliases: [...aliases].map(([, alias]) => alias),
      deprecated: /@deprecated[^\n]*\n[^]{0,400}?export declare class/.test(declarations),
    };
  }
  const types = {
    ...declaredIn(text("types/input.d.ts"), "inputs."),
    ...declaredIn(text("types/output.d.ts"), "outputs."),
  };
  for (const name in types) withOutputs(types[name], types[name.replace(/^inputs/, "outputs")]);
  return { resources, settings: declaredIn(text("provider.d.ts")).ProviderArgs, types };
}

/** An output is always set when its attribute is required or computed. */
function withOutputs(inputs, outputs = {}) {
  for (const key in inputs) inputs[key].alwaysSet = Boolean(outputs[key]?.required);
  return inputs;
}

/** The properties of each interface and class. They are generated, so indentation shows their structure. */
function declaredIn(declarations, prefix = "") {
  const declared = {};
  const namespaces = [];
  let open;
  let deprecated;
  let statement = "";
  for (const line of declarations.split("\n")) {
    if (/^\s*(\/\*|\*)/.test(line)) {
      deprecated ??= /^\s*\* @deprecated\s*(.*)/.exec(line)?.[1].concat(" ");
      continue;
    }
    const [, indent, kind, name] =
      /^( *)(?:export )?(?:declare )?(namespace|interface|class) (\w+)/.exec(line) ?? [];
    if (kind) {
      namespaces.length = indent.length / 4;
      if (kind === "namespace") namespaces.push(name);
      else open = { indent, properties: (declared[prefix + [...namespaces, name].join(".")] = {}) };
    } else if (line === `${open?.indent}}`) open = undefined;
    else if (open) {
      // The type of a map takes several lines, of which only the last is this far out and ends the property.
      statement += line.trim();
      if (!line.endsWith(";") || line.search(/\S/) !== open.indent.length + 4) continue;
      const [, key, optional, type] = /^(?:readonly )?"?([\w$-]+)"?(\?)?: (.*);$/.exec(statement) ?? [];
      if (key) {
        const required = !optional && !type.endsWith("| undefined>");
        open.properties[key] = { type: typeOf(type), required, deprecated };
      }
      statement = "";
    }
    deprecated = undefined;
  }
  return declared;
}

/** A TypeScript type as the schema file's `PropertyType`. */
function typeOf(source) {
  const tokens = source.match(/\{\[key: string\]:|\[\]|"[^"]*"|[\w.$]+|[^\s;]/g);
  const take = (token) => tokens[0] === token && tokens.shift();
  function union() {
    const members = [];
    do members.push(member());
    while (take("|"));
    // An enumeration only names some values of the type beside it.
    const [only = "any", ...others] = members.filter((each) => each !== undefined);
    return others.length === 0 ? only : "any";
  }
  function member() {
    const first = tokens.shift();
    let type = "any";
    if (first === "(" || first.startsWith("{[") || take("<")) {
      type = first.startsWith("{[") ? { map: union() } : union();
      tokens.shift();
    } else if (["string", "number", "boolean"].includes(first)) type = first;
    else if (/^(inputs|outputs)\./.test(first)) type = { object: first };
    else if (first === "undefined" || first.startsWith("enums.")) type = undefined;
    while (take("[]")) type = { list: type ?? "any" };
    return type;
  }
  const type = union();
  if (tokens.length > 0) throw new Error(`cannot read the type ${source}`);
  return type;
}
