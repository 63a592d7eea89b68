// What a probe does inside the sandbox.

import type { JobContext } from "../plugins/sandbox/jobs";
import { surveyPlugin } from "./pulumi/survey";
import type { RunOptions, Suspect } from "./survey";
import { examine } from "./terraform/examine";
import { TerraformProvider } from "./terraform/provider";
import { surveyResource } from "./terraform/survey";

interface JobInput {
  path: string;
  options: RunOptions;
}

export const jobs = {
  async surveyProvider({ path, options, isTarget }: JobInput & { isTarget: boolean }, context: JobContext) {
    const provider = await TerraformProvider.open(path, options, context.stub);
    const resources = await provider.askEach((each) => surveyResource(each, isTarget), context.progress);
    return { resources, complete: false, warnings: [...provider.warnings] };
  },
  async examine({ path, options, suspects }: JobInput & { suspects: Suspect[] }, context: JobContext) {
    const provider = await TerraformProvider.open(path, options, context.stub);
    const names = [...new Set(suspects.map(({ resource }) => resource))];
    const examined = await provider.askEach((each) => examine(each, suspects), context.progress, names);
    return Object.values(examined).flat();
  },
  outline: async ({ path, options }: JobInput, { stub }: JobContext) =>
    (await TerraformProvider.open(path, options, stub)).outline(),
  surveyPlugin: ({ path, options }: JobInput, { progress }: JobContext) =>
    surveyPlugin(path, options, progress),
};
