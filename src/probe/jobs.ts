// What a probe does inside the sandbox.

import type { JobContext } from "../plugins/sandbox/jobs";
import { surveyPlugin } from "./pulumi/survey";
import type { RunOptions, Suspect } from "./survey";
import { examine } from "./terraform/examine";
import { Provider } from "./terraform/provider";
import { surveyProvider } from "./terraform/survey";

interface Subject {
  path: string;
  options: RunOptions;
}

export const jobs = {
  surveyProvider: async (input: Subject & { isTarget: boolean }, { stub, progress }: JobContext) =>
    surveyProvider(await Provider.open(input.path, input.options, stub), input.isTarget, progress),
  examine: async (input: Subject & { suspects: Suspect[] }, { stub, progress }: JobContext) =>
    examine(await Provider.open(input.path, input.options, stub), input.suspects, progress),
  outline: async ({ path, options }: Subject, { stub }: JobContext) =>
    (await Provider.open(path, options, stub)).outline(),
  surveyPlugin: ({ path, options }: Subject, { progress }: JobContext) =>
    surveyPlugin(path, options, progress),
};
