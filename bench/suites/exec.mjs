// What `destale exec` adds to a preview on the real engine. The resources do no work and reach no
// cloud, so nothing hides the proxy's time.

import { join } from "node:path";
import { ROOT } from "../../test/support/places.mjs";
import { slower } from "../measure.mjs";

const RESOURCES = 300;
const WORK = `Preview ${RESOURCES} resources under \`exec\``;
const PEER = "the same without it";

export default async function* ({ short }) {
  // Importing the project builds its Go programs, which cannot be done in the sandbox.
  const project = await import("../../test/interop/support/project.mjs").catch(() => undefined);
  if (!project) {
    yield { work: WORK, peer: PEER, skipped: "the Pulumi CLI or the test provider did not build" };
    return;
  }
  const { run, sandboxed } = await import("../../test/interop/support/sandbox.mjs");
  const args = [join(ROOT, "test/interop/support/time-previews.mjs"), `${RESOURCES}`, short ? "3" : "11"];
  const { stdout } = project.succeeded(await run(...sandboxed(process.execPath, args)));
  const { proxied, plain } = JSON.parse(stdout);
  yield slower(WORK, PEER, proxied, plain, 1.25);
}
