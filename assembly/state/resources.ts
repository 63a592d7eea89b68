// The table of a state's resources, as the first pass fills it.

import { Doubt, Flaw, Header, ResourceFlag } from "../../src/wasm/abi";
import { DataKind } from "../document/cursor";
import { failed, HEADER } from "../memory/header";
import { json } from "../json/cursor";
import { skipValue } from "../json/scanner";
import { beginsWith, Char, lengthOf, Text } from "../memory/text";
import { Vector } from "../memory/vector";
import { findCohort } from "./cohorts";
import { isA, noteFlaw } from "./flaws";
import { declareProvider, providerNamed, providers } from "./providers";
import { found, Member, readMembers, textOf, valueIf } from "./resource-members";

@unmanaged
export class Resource {
  urn: Text;
  position: Text;
  inputs: usize;
  inputsEnd: usize;
  outputs: usize;
  outputsEnd: usize;
  cohort: u32;
  doubts: Doubt;
  start: usize;
  end: usize;
  type: Text;
  parent: Text;
  deletedWith: usize;
  dependencies: usize;
  replaceWith: usize;
  propertyDependencies: usize;
  propertyDependenciesEnd: usize;
  ignoreChanges: usize;
  replaceOnChanges: usize;
  /** An index into `providers`. For a provider, its own. */
  provider: u32;
  flags: ResourceFlag;
  /** 1 if it names a provider that does not come before it, or is a component with an ID. Pulumi refuses both. */
  isRefused: u32;
}

export const resources = changetype<Vector<Resource>>(HEADER + Header.Resources * 4);

@unmanaged
export class ResourceList {
  readItem(_key: Text, _start: usize, value: usize, depth: u32): usize {
    if (json.kind(value) != DataKind.Object) {
      noteFlaw(Flaw.ExpectedObject, value);
      return skipValue(value, depth);
    }
    const end = readMembers(value, depth);
    if (!failed() && resources.extend(1)) addResource(resources.at(resources.length - 1), value, end);
    return failed() ? 0 : end;
  }
}

function addResource(resource: Resource, at: usize, end: usize): void {
  resource.start = at;
  resource.end = end;
  resource.urn = textOf(Member.Urn);
  resource.type = textOf(Member.Type);
  resource.parent = textOf(Member.Parent);
  resource.position = textOf(Member.SourcePosition);
  resource.inputs = valueIf(Member.Inputs, Char.OpenBrace);
  resource.inputsEnd = resource.inputs ? found(Member.Inputs).end : 0;
  resource.outputs = valueIf(Member.Outputs, Char.OpenBrace);
  resource.outputsEnd = resource.outputs ? found(Member.Outputs).end : 0;
  resource.deletedWith = valueIf(Member.DeletedWith, Char.Quote);
  resource.dependencies = valueIf(Member.Dependencies, Char.OpenBracket);
  resource.ignoreChanges = valueIf(Member.IgnoreChanges, Char.OpenBracket);
  resource.replaceOnChanges = valueIf(Member.ReplaceOnChanges, Char.OpenBracket);
  resource.replaceWith = valueIf(Member.ReplaceWith, Char.OpenBracket);
  resource.propertyDependencies = valueIf(Member.PropertyDependencies, Char.OpenBrace);
  resource.propertyDependenciesEnd = resource.propertyDependencies
    ? found(Member.PropertyDependencies).end
    : 0;
  if (valueIf(Member.Custom, Char.F)) {
    resource.flags |= ResourceFlag.Component;
    if (lengthOf(textOf(Member.Id))) resource.isRefused = 1;
  }
  if (valueIf(Member.External, Char.T)) resource.flags |= ResourceFlag.External;
  if (valueIf(Member.Delete, Char.T)) resource.flags |= ResourceFlag.Deleted;
  if (lengthOf(textOf(Member.ImportId))) resource.flags |= ResourceFlag.Imported;
  if (!resource.urn || !resource.type) noteFlaw(Flaw.UnnamedResource, at);
  findProvider(resource);
  if (!failed()) findCohort(resource);
}

function findProvider(resource: Resource): void {
  if (beginsWith(resource.type, "pulumi:providers:")) {
    const id = found(Member.Id).value;
    return declareProvider(resource, id && isA(DataKind.String, id) ? json.text(id) : 0);
  }
  const name = textOf(Member.Provider);
  resource.provider = providerNamed(name);
  // Pulumi lets a resource that waits for its replacement outlive its provider.
  if (failed() || !lengthOf(name) || valueIf(Member.PendingReplacement, Char.T)) return;
  if (!providers.at(resource.provider).isDeclared) resource.isRefused = 1;
}
