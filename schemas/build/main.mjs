// Makes the bundled schemas: node schemas/build/main.mjs [PROVIDER…]
// Needs a built package, micromamba, npm, and network namespaces.

import { writeFileSync } from "node:fs";
import { compileResource } from "../../dist/schema/compile.js";
import { validateSchema } from "../../dist/schema/validate.js";
import { majorOf } from "../../dist/schema/version.js";
import { correct, correctionsOf, doubtUnreviewed, fixedTokens } from "./corrections.mjs";
import { overlay } from "./overlay.mjs";
import { pack } from "./pack.mjs";
import { probed } from "./probing.mjs";
import { PROVIDERS } from "./releases.mjs";
import { sdkOf } from "./sdk.mjs";
import { matchTokens } from "./tokens.mjs";

/** A state goes on using the types of the `older` major version until it is deployed. */
async function schemaOf(name, { binary, sdk: version }, older) {
  const provider = PROVIDERS[name];
  const corrections = correctionsOf(name);
  const major = majorOf(version);
  const history = provider.history.slice(0, provider.history.indexOf(binary) + 1);
  const probedResources = await probed(provider, history);
  correct(probedResources, corrections, major);
  for (const place of doubtUnreviewed(probedResources)) {
    console.error(
      `${name}@${major}: ${place} seems to have lost its default, and stays unknown for want of evidence`,
    );
  }

  const sdk = await sdkOf(name, version);
  const tokens = matchTokens(sdk, probedResources, fixedTokens(corrections, major));
  const resources = {};
  for (const [token, terraformName] of Object.entries(tokens)) {
    const attributes = overlay(
      probedResources[terraformName].attributes,
      sdk.resources[token].inputs,
      sdk.types,
    );
    compileResource(token, attributes, false);
    resources[token] = { terraformName, attributes };
  }
  const byTerraformName = new Map(Object.values(resources).map((each) => [each.terraformName, each]));
  for (const [token, terraformName] of Object.entries(older)) {
    const successor = byTerraformName.get(terraformName);
    if (successor && !(token in sdk.resources)) resources[token] = successor;
  }

  const sources = history.map((each) => `terraform-provider-${provider.terraform} ${each}`);
  sources.push(`@pulumi/${name} ${version}`);
  const schema = { format: 1, provider: name, version, complete: false, sources, resources };
  validateSchema(schema);
  const placed = `${Object.keys(tokens).length} of ${Object.keys(sdk.resources).length} types placed`;
  const named = `${byTerraformName.size} of ${Object.keys(probedResources).length} Terraform resources named`;
  console.error(`${name}@${major}: ${placed}, ${named}`);
  return { schema, tokens };
}

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(PROVIDERS)) {
  const schemas = [];
  let older = {};
  for (const target of PROVIDERS[name].targets.toReversed()) {
    const { schema, tokens } = await schemaOf(name, target, older);
    schemas.unshift(schema);
    older = tokens;
  }
  writeFileSync(new URL(`../${name}.bin`, import.meta.url), pack(schemas));
}
