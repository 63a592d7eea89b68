// A plan shows each stack by the name that its scan was given, and changes the one at its saved address.
// From another folder or another login the two can differ.

import { type Address, keyOf, routeOf, type Stack } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { labelOf } from "../../backends/passwords";
import { usage } from "../../base/errors";
import { remembered } from "../../base/remembered";
import type { Notify } from "../modes/mode";

/** Refuses a plan in which a name means, here and now, another state than the one that would change. */
export async function checkPlaces(plan: string, stacks: readonly Stack[], note: Notify): Promise<void> {
  const byTarget = new Map<string, Stack[]>();
  for (const stack of stacks) {
    const target = targetOf(stack);
    if (target === undefined) throw disagreement(plan, stack, "");
    remembered(byTarget, target, () => []).push(stack);
  }
  const absent: Stack[] = [];
  for (const [target, planned] of byTarget) {
    const here = await placesAt(target, planned);
    for (const stack of planned) {
      const place = here.get(stack.source);
      if (place === undefined) absent.push(stack);
      else if (place !== placeOf(stack.address))
        throw disagreement(plan, stack, `, which from here is ${place},`);
    }
  }
  const [first] = absent;
  if (first)
    note(`warning: from here there is no ${first.source}: the plan changes ${placeOf(first.address)}`);
}

/** An address as people read it. It means the same from any folder. */
export function placeOf(address: Address): string {
  if (!("url" in address)) return keyOf(address);
  return address.url
    ? `${labelOf(address.url).replace(/\/+$/, "")}#${address.name}`
    : `pulumi:${address.name}`;
}

/** The target that a stack was found under. Undefined if its source names another stack than its address. */
function targetOf({ source, address }: Stack): string | undefined {
  if (!("name" in address)) return source;
  if (source === `pulumi:${address.name}`) return "pulumi:";
  if (source.endsWith(`#${address.name}`)) return source.slice(0, -address.name.length - 1);
  return address.kind === "backend" && source.includes(`${address.name}.json`) ? source : undefined;
}

/** By source. Neither an object store nor the Pulumi CLI is asked: the first has no relative names, the second needs no listing. */
async function placesAt(target: string, planned: readonly Stack[]): Promise<Map<string, string>> {
  if (planned.every(({ address }) => routeOf(address) === "objects"))
    return new Map(planned.map(({ source }) => [source, source]));
  const names = planned.flatMap(({ address }) => ("name" in address ? address.name : []));
  const found = await findStacks([target], names, { planned }).catch(() => []);
  return new Map(
    found.filter(({ error }) => !error).map(({ source, address }) => [source, placeOf(address)]),
  );
}

function disagreement(plan: string, { source, address }: Stack, here: string): Error {
  const advice = "Scan again from here, or name the place that you mean as a target";
  return usage(`${plan} shows ${source}${here} but would change ${placeOf(address)}. ${advice}`);
}
