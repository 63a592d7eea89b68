import { test } from "uvu";
import { RELEASES, testPromises } from "./promises.mjs";

for (const { commit, recorded } of RELEASES) testPromises(commit, recorded);

test.run();
