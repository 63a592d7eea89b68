// The parts of Pulumi's provider service that more than one folder uses.

import { bytes, message, repeated, string } from "./messages";
import { method } from "./method";
import { struct } from "./struct";

/** A method's path is this and its name. */
export const PROVIDER = "/pulumirpc.ResourceProvider/";

export const empty = message({});

const checkFailure = message({ property: [1, string], reason: [2, string] });

export const Check = method(
  `${PROVIDER}Check`,
  message({
    urn: [1, string],
    olds: [2, struct],
    news: [3, struct],
    randomSeed: [5, bytes],
    name: [6, string],
    type: [7, string],
  }),
  message({ inputs: [1, struct], failures: [2, repeated(checkFailure)] }),
);

export const GetPluginInfo = method(`${PROVIDER}GetPluginInfo`, empty, message({ version: [1, string] }));
