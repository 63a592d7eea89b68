// Who can read what after a migration, asked of the kernel as other users. It needs root.

import { deepEqual, equal, match } from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { setAttributeSync } from "@napi-rs/xattr";
import { test } from "uvu";
import { CLI } from "../../support/places.mjs";
import { checkpoint, filesIn, STALE, Workspace } from "../../support/stacks.mjs";

const [OWNER, TEAM] = [5001, 6001];
const USERS = {
  teammate: [5002, TEAM],
  guest: [5003, 6003],
  stranger: [5004, 6004],
  ownersPeer: [5005, OWNER],
};
const STATE = "state/.pulumi/stacks/web/prod.json";

function backend() {
  const space = Workspace.withBackend(["web/prod"]);
  for (const folder of [space.folder, dirname(space.folder)]) fs.chmodSync(folder, 0o755);
  for (const name of fs.readdirSync(space.folder, { recursive: true })) {
    fs.chownSync(space.path(name), OWNER, TEAM);
    fs.chmodSync(space.path(name), fs.statSync(space.path(name)).isFile() ? 0o644 : 0o755);
  }
  return space;
}

function readersOf(path) {
  return Object.keys(USERS).filter((name) => {
    const [uid, gid] = USERS[name];
    return spawnSync("cat", [path], { uid, gid, cwd: "/" }).status === 0;
  });
}

/** The kernel's form of `user::rwx, user:guest:r-x, group::---, mask::r-x, other::---`. */
function letOnlyGuestIn(path, kind = "access") {
  const entries = [
    [1, 7, -1],
    [2, 5, USERS.guest[0]],
    [4, 0, -1],
    [16, 5, -1],
    [32, 0, -1],
  ];
  const words = entries.flatMap(([tag, permissions, id]) => [tag | (permissions << 16), id]);
  setAttributeSync(path, `system.posix_acl_${kind}`, Buffer.from(Int32Array.of(2, ...words).buffer));
}

function hideBehindLink(space, name) {
  fs.mkdirSync(space.path("vault"), { mode: 0o700 });
  fs.renameSync(space.path(name), space.path("vault/it"));
  fs.symlinkSync(space.path("vault/it"), space.path(name));
}

const CASES = {
  "an open backend": [Object.keys(USERS), () => {}],
  "a closed stacks folder": [[], (space) => fs.chmodSync(space.path("state/.pulumi/stacks"), 0o700)],
  "a team's project folder": [["teammate"], (space) => fs.chmodSync(dirname(space.path(STATE)), 0o750)],
  "a state with a list": [["guest"], (space) => letOnlyGuestIn(space.path(STATE))],
  "a project folder with a list": [["guest"], (space) => letOnlyGuestIn(dirname(space.path(STATE)))],
  "a default list that the state does not have": [
    ["teammate"],
    (space) => {
      fs.chmodSync(space.path(STATE), 0o640);
      fs.linkSync(space.path(STATE), space.path("second-name"));
      for (const folder of [dirname(STATE), "state/.pulumi"]) letOnlyGuestIn(space.path(folder), "default");
    },
  ],
  "a state linked into a closed folder": [[], (space) => hideBehindLink(space, STATE)],
  "a project linked into a closed folder": [[], (space) => hideBehindLink(space, dirname(STATE))],
};

for (const [name, [readers, arrange]] of Object.entries(CASES)) {
  test(`${name}: state, backup and records have the readers that the state had, and no more`, async () => {
    const space = backend();
    arrange(space);
    deepEqual(readersOf(space.path(STATE)), readers);
    const [{ backup }] = (await space.json(["migrate", "state", "--yes"])).report.stacks;
    deepEqual([readersOf(space.path(STATE)), readersOf(backup)], [readers, readers]);
    const ours = space.path("state/.pulumi/destale");
    for (const file of Object.keys(filesIn(ours))) {
      deepEqual([file, readersOf(join(ours, file)).filter((user) => !readers.includes(user))], [file, []]);
    }
    equal((await space.run(["rollback", "latest", "--yes"])).status, 0);
    deepEqual(readersOf(space.path(STATE)), readers);
  });
}

test("where the group cannot be kept, a state that depends on it is refused, and a copy is closed", async () => {
  const space = backend();
  fs.chmodSync(space.path(STATE), 0o640);
  // As root without the right to change owners, since another user may not reach this checkout.
  const limited = ["--bounding-set=-chown", "--clear-groups", `--regid=${OWNER}`, process.execPath, CLI];
  const migrate = (...args) =>
    space.spawn("setpriv", [...limited, "migrate", "--schema", space.schema, ...args]);
  const { status, stderr } = await migrate("state", "--yes");
  match(stderr, /its group \(6001\) cannot be kept/);
  deepEqual(
    [status, space.stack("web/prod"), readersOf(space.path(STATE))],
    [1, checkpoint("web/prod", STALE), ["teammate"]],
  );

  equal((await migrate(STATE, "--out", "copy.json")).status, 0);
  deepEqual(readersOf(space.path("copy.json")), []);
  fs.chmodSync(space.path(STATE), 0o644);
  equal((await migrate("state", "--yes")).status, 0);
});

test.run();
