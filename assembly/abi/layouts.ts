// Holds each record that the host reads or writes to its fields in src/wasm/abi.ts. The conditions are
// constant, so a mismatch stops the build and a match leaves no code. A Text is two fields, length first.

import {
  AttributeField,
  BlockField,
  ChangeField,
  CodeField,
  CohortField,
  EditField,
  FindingField,
  HazardField,
  PlaintextField,
  ResourceField,
  StepField,
} from "../../src/wasm/abi";
import { Change } from "../diff/changes";
import { Edit } from "../document/edits";
import { Code } from "../hash/codes";
import { Hazard } from "../hazards/records";
import { Plaintext } from "../pulumi/ciphertexts";
import { Step } from "../pulumi/path";
import { Attribute, Block } from "../schema/records";
import { Cohort } from "../state/cohorts";
import { Resource } from "../state/resources";
import { Finding } from "../strip/findings";

if (
  offsetof<Finding>("resource") != FindingField.Resource * 4 ||
  offsetof<Finding>("firstStep") != FindingField.FirstStep * 4 ||
  offsetof<Finding>("stepCount") != FindingField.StepCount * 4 ||
  offsetof<Finding>("entry") != FindingField.Entry * 4 ||
  offsetof<Finding>("reason") != FindingField.Reason * 4 ||
  offsetof<Finding>("flags") != FindingField.Flags * 4 ||
  offsetof<Finding>() != FindingField.Words * 4
) {
  ERROR("Finding does not match FindingField");
}

if (
  offsetof<Hazard>("resource") != HazardField.Resource * 4 ||
  offsetof<Hazard>("firstStep") != HazardField.FirstStep * 4 ||
  offsetof<Hazard>("stepCount") != HazardField.StepCount * 4 ||
  offsetof<Hazard>("code") != HazardField.Code * 4 ||
  offsetof<Hazard>("flags") != HazardField.Flags * 4 ||
  offsetof<Hazard>("expected") != HazardField.Expected * 4 ||
  offsetof<Hazard>("found") != HazardField.Found * 4 ||
  offsetof<Hazard>() != HazardField.Words * 4
) {
  ERROR("Hazard does not match HazardField");
}

if (
  offsetof<Step>("key") != StepField.Length * 4 ||
  offsetof<Step>("attribute") != StepField.Attribute * 4 ||
  offsetof<Step>() != StepField.Words * 4
) {
  ERROR("Step does not match StepField");
}

if (
  offsetof<Edit>("start") != EditField.Start * 4 ||
  offsetof<Edit>("end") != EditField.End * 4 ||
  offsetof<Edit>("width") != EditField.Width * 4 ||
  offsetof<Edit>("value") != EditField.Value * 4 ||
  offsetof<Edit>() != EditField.Words * 4
) {
  ERROR("Edit does not match EditField");
}

if (
  offsetof<Change>("firstStep") != ChangeField.FirstStep * 4 ||
  offsetof<Change>("stepCount") != ChangeField.StepCount * 4 ||
  offsetof<Change>("kind") != ChangeField.Kind * 4 ||
  offsetof<Change>("replaces") != ChangeField.Replaces * 4 ||
  offsetof<Change>() != ChangeField.Words * 4
) {
  ERROR("Change does not match ChangeField");
}

if (
  offsetof<Code>("known") != CodeField.Known * 4 ||
  offsetof<Code>("code") != CodeField.Code * 4 ||
  offsetof<Code>() != CodeField.Words * 4
) {
  ERROR("Code does not match CodeField");
}

if (
  offsetof<Resource>("urn") != ResourceField.UrnLength * 4 ||
  offsetof<Resource>("position") != ResourceField.PositionLength * 4 ||
  offsetof<Resource>("inputs") != ResourceField.Inputs * 4 ||
  offsetof<Resource>("inputsEnd") != ResourceField.InputsEnd * 4 ||
  offsetof<Resource>("outputs") != ResourceField.Outputs * 4 ||
  offsetof<Resource>("outputsEnd") != ResourceField.OutputsEnd * 4 ||
  offsetof<Resource>("cohort") != ResourceField.Cohort * 4 ||
  offsetof<Resource>("doubts") != ResourceField.Doubts * 4 ||
  offsetof<Resource>("start") != ResourceField.Start * 4 ||
  offsetof<Resource>("end") != ResourceField.End * 4 ||
  offsetof<Resource>() != ResourceField.Words * 4
) {
  ERROR("Resource does not match ResourceField");
}

if (
  offsetof<Plaintext>("ciphertext") != PlaintextField.Ciphertext * 4 ||
  offsetof<Plaintext>("at") != PlaintextField.At * 4 ||
  offsetof<Plaintext>("length") != PlaintextField.Length * 4 ||
  offsetof<Plaintext>() != PlaintextField.Words * 4
) {
  ERROR("Plaintext does not match PlaintextField");
}

if (
  offsetof<Block>("count") != BlockField.Count * 4 ||
  offsetof<Block>("slotCount") != BlockField.SlotCount * 4 ||
  offsetof<Block>("complete") != BlockField.Complete * 4 ||
  offsetof<Block>("indexed") != BlockField.Indexed * 4 ||
  offsetof<Block>() != BlockField.Words * 4
) {
  ERROR("Block does not match BlockField");
}

if (
  offsetof<Attribute>("id") != AttributeField.Id * 4 ||
  offsetof<Attribute>("flags") != AttributeField.Flags * 4 ||
  offsetof<Attribute>("nameOffset") != AttributeField.Name * 4 ||
  offsetof<Attribute>("nameLength") != AttributeField.NameLength * 4 ||
  offsetof<Attribute>("defaultOffset") != AttributeField.Default * 4 ||
  offsetof<Attribute>("formerDefaultsOffset") != AttributeField.FormerDefaults * 4 ||
  offsetof<Attribute>("blockOffset") != AttributeField.Block * 4 ||
  offsetof<Attribute>("arrayDepth") != AttributeField.ArrayDepth * 4 ||
  offsetof<Attribute>("type") != AttributeField.Type * 4 ||
  offsetof<Attribute>("elementOffset") != AttributeField.Element * 4 ||
  offsetof<Attribute>("terraformNameOffset") != AttributeField.TerraformName * 4 ||
  offsetof<Attribute>("terraformNameLength") != AttributeField.TerraformNameLength * 4 ||
  offsetof<Attribute>("index") != AttributeField.Index * 4 ||
  offsetof<Attribute>("maxItems") != AttributeField.MaxItems * 4 ||
  offsetof<Attribute>("noteRound") != AttributeField.Notes * 4 ||
  offsetof<Attribute>() != AttributeField.Words * 4
) {
  ERROR("Attribute does not match AttributeField");
}

if (
  offsetof<Cohort>("name") != CohortField.KeyLength * 4 ||
  offsetof<Cohort>("schema") != CohortField.Schema * 4 ||
  offsetof<Cohort>("shapes") != CohortField.Shapes * 4 ||
  offsetof<Cohort>("schemaVersion") != CohortField.SchemaVersion * 4 ||
  offsetof<Cohort>("checks") != CohortField.Checks * 4 ||
  offsetof<Cohort>() != CohortField.Words * 4
) {
  ERROR("Cohort does not match CohortField");
}
