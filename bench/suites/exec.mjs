// What `destale exec` adds to a preview on the real engine. The resources do no work and reach no
// cloud, so nothing hides the proxy's time.

import { join } from "node:path";
import { ROOT } from "../../test/support/places.mjs";
import { slower } from "../measure.mjs";

const PEER = "the same without it";

export default async function* ({ short, scaled }) {
  const resources = scaled(300);
  const work = `\`pulumi preview\` of ${resources} resources under \`exec\``;
  // Importing the project builds its Go programs, which cannot be done in the sandbox.
  const project = await import("../../test/interop/support/project.mjs").catch(() => undefined);
  if (!project) {
    yield { work, peer: PEER, skipped: "the Pulumi CLI or the test provider did not build" };
    return;
  }
  const { run, sandboxed } = await import("../../test/interop/support/sandbox.mjs");
  const args = [join(ROOT, "test/interop/support/time-previews.mjs"), `${resources}`, short ? "3" : "11"];
  const { stdout } = project.succeeded(await run(...sandboxed(process.execPath, args)));
  const { proxied, plain } = JSON.parse(stdout);
  yield slower(work, PEER, proxied, plain, 1.25);
}
