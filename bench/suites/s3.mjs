// `destale migrate --yes` on an S3 in this process's memory, which holds back each answer for 20 ms.

import { setTimeout as sleep } from "node:timers/promises";
import { FakeS3 } from "../../test/support/s3.mjs";
import { Workspace } from "../../test/support/stacks.mjs";
import { counted, faster } from "../measure.mjs";
import { leavesTheSame } from "../peers/agree.mjs";
import { destale, node, peerFile, takingTurns } from "../processes.mjs";
import { checkpointOf, NO_RECORDINGS, recordedStacks, staleKeysFile } from "../workloads/recorded.mjs";

const SCRIPT = "a Node script with 16 stacks in flight: read, back up, write, and no lock";

export default async function* ({ short, scaled }) {
  const work = `\`migrate --yes\`, ${counted(scaled(300))} stacks on S3, 20 ms a request`;
  if (NO_RECORDINGS) return yield { work, peer: SCRIPT, skipped: NO_RECORDINGS };
  const states = Array.from(recordedStacks(scaled(300)), (stack) => [
    `stacks/${stack.name}.json`,
    checkpointOf(stack),
  ]);
  const s3 = Object.assign(await FakeS3.start({}), { pageSize: 1000, intercept: () => sleep(20) });
  function reset() {
    s3.objects.clear();
    s3.requests.length = 0;
    for (const [key, bytes] of states) s3.set(key, bytes);
  }
  reset();
  const { env } = new Workspace();
  const keys = staleKeysFile();
  const { ours, script } = await takingTurns(
    {
      ours: () => destale(["migrate", s3.url, "--yes"], { ...env, HOME: new Workspace().env.HOME }),
      script: () => node([peerFile("s3-script.mjs"), `http://127.0.0.1:${s3.port}`, keys], env),
    },
    {
      rounds: short ? 1 : 3,
      before: reset,
      after: leavesTheSame(() => states.map(([key]) => s3.objects.get(key).body)),
    },
  );
  yield faster(work, SCRIPT, ours, script);
}
