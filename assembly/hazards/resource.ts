// Makes the checks that the host chose for one resource of a state.

import {
  AttributeFlag,
  Check,
  Doubt,
  HazardCode,
  HazardFlag,
  UNKNOWN_SCHEMA_VERSION,
} from "../../src/wasm/abi";
import { DataKind, items } from "../document/cursor";
import { expectContainers } from "../document/ends";
import { memberValue } from "../document/members";
import { json } from "../json/cursor";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import { leadingNumber } from "../memory/text";
import { noteSealedForHazards } from "../pulumi/ciphertexts";
import { closeSecrets, openEmbedded, openSecrets, peek } from "../pulumi/special-values";
import { Resource, ResourceType } from "../state/resources";
import { markListed } from "./listed";
import { addHazard } from "./records";
import { findReplacements } from "./replacements";
import { checkMembers } from "./shapes";

/** The two records of a type's shapes. */
const INPUTS = 0;
const OUTPUTS = 1;

export function findHazards(resource: Resource, type: ResourceType): void {
  const checks = job.checks;
  if (checks & Check.TypeRemoved) addHazard(HazardCode.TypeRemoved);

  // Pulumi leaves empty inputs out, as it does after a refresh has deleted an emptied `__defaults`.
  const inputs = items.length;
  if (resource.inputs && checks & (Check.Inputs | Check.Defaults)) {
    json.read(resource.inputs);
    markListed(inputs);
  }
  const outputs = items.length;
  if (checks & Check.Inputs)
    checkMembers(inputs, outputs, type.shapes!.attribute(INPUTS).block!, HazardFlag.InInputs);

  if (resource.outputs && !failed()) {
    expectContainers(resource.outputs, resource.outputsEnd);
    json.read(resource.outputs);
    if (checks & Check.Outputs)
      checkMembers(outputs, items.length, type.shapes!.attribute(OUTPUTS).block!, 0);
    if (checks & Check.SchemaVersion) checkSchemaVersion(memberValue(outputs, "__meta"), type.schemaVersion);
  }
  if (checks & Check.Defaults && type.schema!.has(AttributeFlag.HoldsMayReplace) && items.length > outputs) {
    findReplacements(type.schema!.block!, inputs, outputs);
  }
  items.length = inputs;
}

function checkSchemaVersion(stored: usize, target: u32): void {
  const meta = stored ? peek(stored) : 0;
  if (stored && !meta) noteSealedForHazards();
  const version = meta ? schemaVersionIn(meta) : 0;
  if (version > target) addHazard(HazardCode.NewerState);
  else if (version > 0 && target == UNKNOWN_SCHEMA_VERSION) job.doubts |= Doubt.SchemaVersionUnknown;
}

/** `__meta` is a string that holds JSON, in which the bridge writes the number as a string too. */
function schemaVersionIn(meta: usize): u32 {
  const depth = openSecrets.length;
  const first = items.length;
  const object = openEmbedded(meta);
  if (object && json.kind(object) == DataKind.Object) json.read(object);
  const value = memberValue(first, "schema_version");
  items.length = first;
  closeSecrets(depth);
  if (!value) return 0;
  if (json.kind(value) == DataKind.String) return leadingNumber(json.text(value));
  return json.kind(value) == DataKind.Number ? <u32>min(max(json.number(value), 0), 1e9) : 0;
}
