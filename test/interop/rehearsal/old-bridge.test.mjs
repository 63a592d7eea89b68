import { goProgram } from "../support/go.mjs";
import { isolate } from "../support/sandbox.mjs";
import { testOnBridge } from "./depot.mjs";

const program = goProgram("depot-old-bridge");
isolate();
testOnBridge(program);
