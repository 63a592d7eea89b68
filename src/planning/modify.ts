// Step 5: each attribute's modifiers, outside in, and then the resource's own.

import { formatPath } from "../pulumi/property-paths";
import type { Diagnostics } from "./diagnostics";
import type { Node } from "./node";
import { sourcesOfPlan } from "./pairing";
import { equal, isNull, mapChildrenInTurn, type Path } from "./values";
import type { Values } from "./wire";

interface Whole {
  config: Values;
  state: Values | undefined;
  plan: Values;
}

export class Modification {
  readonly replaced = new Set<string>();

  constructor(private readonly diagnostics: Diagnostics) {}

  async attributes(root: Node, whole: Whole): Promise<Values> {
    const visit = async (node: Node, given: unknown, config: unknown, state: unknown, path: Path) => {
      const plan = await this.attribute(node, given, config, state, path, whole);
      if (!node.nested) return plan;
      // A modifier may have put a set in another order than its config's.
      const { configOf, priorOf } = sourcesOfPlan(node, plan, config, state, plan === given);
      return mapChildrenInTurn(node, plan, (step, child, each): Promise<unknown> => {
        return visit(child, each, configOf(step), priorOf(step), [...path, step]);
      });
    };
    return (await visit(root, whole.plan, whole.config, whole.state, [])) as Values;
  }

  private async attribute(
    node: Node,
    given: unknown,
    config: unknown,
    stateValue: unknown,
    steps: Path,
    whole: Whole,
  ): Promise<unknown> {
    const configValue = isNull(node, config) ? undefined : config;
    let planValue = given;
    for (const modifier of node.modifiers) {
      if (this.diagnostics.errors > 0) break;
      const path = formatPath(steps);
      const changed = !equal(node, planValue, stateValue);
      const request = { path, configValue, stateValue, planValue, changed, ...whole };
      const response = await this.diagnostics.call("a plan modifier", steps, () => modifier.modify(request));
      if (response?.requiresReplace) this.replaced.add(path);
      if (response?.planValue === undefined) continue;
      planValue = this.diagnostics.accept("a plan modifier", node, response.planValue, steps);
    }
    return planValue;
  }

  /** It runs on destroy too, where it may object but not plan. */
  async resource(root: Node, whole: { [K in keyof Whole]: Values | undefined }): Promise<Values | undefined> {
    const { modifyPlan } = root.behaviour;
    if (!modifyPlan || this.diagnostics.errors > 0) return whole.plan;
    const response = await this.diagnostics.call("modifyPlan", [], () => modifyPlan(structuredClone(whole)));
    for (const path of response?.requiresReplace ?? []) this.replaced.add(path);
    if (!response?.plan) return whole.plan;
    if (whole.plan) return this.diagnostics.accept("modifyPlan", root, response.plan, []) as Values;
    return void this.diagnostics.error([], "modifyPlan gave a plan for a resource that is being destroyed");
  }
}
