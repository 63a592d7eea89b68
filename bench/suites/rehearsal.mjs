// A rehearsal of recorded AWS stacks against a real preview of each, both on the real AWS provider behind the stand-in.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, SHARED_DATA } from "../../test/support/places.mjs";
import { memoryRow } from "../processes.mjs";

const PEER = "`pulumi preview` of each";
const ALLOWED_BYTES = 400e6;

export default async function* ({ short, scaled }) {
  const stacks = scaled(200);
  const work = `Rehearse ${stacks} recorded AWS stacks`;
  if (!existsSync(SHARED_DATA)) {
    yield { work, peer: PEER, skipped: "no ../shared/data" };
    return;
  }
  // These fetch and build their programs, which cannot be done in the sandbox.
  const { succeeded } = await import("../../test/interop/support/project.mjs");
  (await import("../../test/interop/rehearsal/plugins.mjs")).standIn("aws");

  const { run, sandboxed } = await import("../../test/interop/support/sandbox.mjs");
  const args = [join(ROOT, "test/interop/rehearsal/time-rehearsal.mjs"), `${stacks}`, short ? "2" : "6"];
  const { stdout } = succeeded(await run(...sandboxed(process.execPath, args)));
  const { rehearsal, preview, resources, peakBytes } = JSON.parse(stdout);
  const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`;
  const detail = `${seconds(rehearsal)} for ${resources} resources, ${seconds(preview)} a stack`;
  yield { work, peer: PEER, ratio: (preview * stacks) / rehearsal, goal: 10, detail };
  yield memoryRow(`${work}: memory beside the plugins`, "400 MB", peakBytes, ALLOWED_BYTES);
}
