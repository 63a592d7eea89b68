import { homeFolder } from "../../base/home";

/** Where this machine keeps its logs, with a folder for each run. */
export function runsFolder(): string {
  return homeFolder("runs");
}
