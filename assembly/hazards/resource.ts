// Makes the checks that the host chose for one resource of a state.

import {
  AttributeFlag,
  HazardCheck,
  Doubt,
  HazardCode,
  HazardFlag,
  UNKNOWN_SCHEMA_VERSION,
} from "../../src/wasm/abi";
import { items } from "../document/cursor";
import { expectContainers } from "../json/ends";
import { memberValue } from "../document/members";
import { json } from "../json/cursor";
import { hasTape } from "../json/tape";
import { skipSpace } from "../json/tokens";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import { beginsWith, textAt } from "../memory/text";
import { enterKey, leave } from "../pulumi/path";
import { MARK } from "../pulumi/special-values";
import { Block } from "../schema/records";
import { Cohort } from "../state/cohorts";
import { Resource } from "../state/resources";
import { addHazard } from "./records";
import { findReplacements } from "./replacements";
import { forgetRenames } from "./requirements";
import { checkMembers } from "./shapes";
import { readSieved } from "./sieve";
import { useResource, versionIn } from "./stored";

/** The two records of a type's shapes. */
const INPUTS = 0;
const OUTPUTS = 1;

/**
 * The members of the resource's inputs are the items from `inputs` on, with the listed ones marked. Pulumi
 * leaves empty inputs out, as after a refresh has deleted an emptied `__defaults`, so none means empty.
 */
export function findHazards(resource: Resource, cohort: Cohort, inputs: u32): void {
  const checks = job.checks;
  const outputs = items.length;
  const hasOutputs = useResource(resource.inputs, resource.outputs);
  forgetRenames();
  if (checks & HazardCheck.TypeRemoved) addHazard(HazardCode.TypeRemoved);
  if (resource.propertyDependencies) findMarks(resource.propertyDependencies);
  if (checks & HazardCheck.Inputs)
    checkMembers(inputs, outputs, shapeOf(cohort, INPUTS), HazardFlag.InInputs);
  if (failed() || !hasOutputs) return;

  const schema = cohort.schema;
  if (!hasTape()) expectContainers(resource.outputs, resource.outputsEnd);
  if (checks & HazardCheck.Outputs) {
    readSieved(resource.outputs, shapeOf(cohort, OUTPUTS), schema ? schema.block : null);
    checkMembers(outputs, items.length, shapeOf(cohort, OUTPUTS), 0);
  } else {
    json.read(resource.outputs);
  }
  if (checks & HazardCheck.SchemaVersion)
    checkSchemaVersion(memberValue(outputs, "__meta"), cohort.schemaVersion);
  if (checks & HazardCheck.Defaults && schema!.has(AttributeFlag.HoldsWatched)) {
    findReplacements(schema!.block!, inputs, outputs);
  }
}

/** A repair of an input leaves a mark among the keys of `propertyDependencies`, which the next deployment rewrites. */
function findMarks(propertyDependencies: usize): void {
  // A mark sorts before any name.
  if (!beginsWith(textAt(skipSpace(propertyDependencies + 1) + 1, MARK.length), MARK)) return;
  const first = items.length;
  json.read(propertyDependencies);
  for (let index = first; index < items.length && beginsWith(items.at(index).key, MARK); index++) {
    enterKey(items.at(index).key, null);
    addHazard(HazardCode.Reshaped, HazardFlag.InInputs);
    leave();
  }
  items.length = first;
}

@inline function shapeOf(cohort: Cohort, side: u32): Block {
  return cohort.shapes!.attribute(side).block!;
}

function checkSchemaVersion(stored: usize, target: u32): void {
  const version = versionIn(stored);
  if (version > target) addHazard(HazardCode.NewerState);
  else if (version > 0 && target == UNKNOWN_SCHEMA_VERSION) job.doubts |= Doubt.SchemaVersionUnknown;
}
