import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { createCipheriv, createDecipheriv, pbkdf2Sync, randomBytes } from "node:crypto";
import { test } from "uvu";
import { SECRET_SIGNATURE, SIGNATURE_KEY } from "../../dist/pulumi/special-values.js";
import { CLI } from "../support/places.mjs";
import { defaults, exported, filesIn, resource, STALE, Workspace } from "../support/stacks.mjs";

const PASSPHRASE = { PULUMI_CONFIG_PASSPHRASE: "open sesame" };
const SALT = Buffer.from("8 bytes!");
const KEY = pbkdf2Sync("open sesame", SALT, 1_000_000, 32, "sha256");
const PRIVATE_PORT = 48151623;

function seal(text) {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", KEY, nonce);
  const sealed = Buffer.concat([cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  return `v1:${nonce.toString("base64")}:${sealed.toString("base64")}`;
}

function open({ ciphertext }) {
  const [, nonce, sealed] = ciphertext.split(":").map((part) => Buffer.from(part, "base64"));
  const decipher = createDecipheriv("aes-256-gcm", KEY, nonce).setAuthTag(sealed.subarray(-16));
  return JSON.parse(decipher.update(sealed.subarray(0, -16)) + decipher.final());
}

const rules = (values) => [{ port: PRIVATE_PORT, ...defaults(values) }];
const secret = (value) => ({ [SIGNATURE_KEY]: SECRET_SIGNATURE, ciphertext: seal(JSON.stringify(value)) });
const RESOURCES = [
  resource({ ...STALE, rules: secret(rules({ protocol: "tcp" })) }),
  resource({ rules: secret(rules({})) }),
];
const state = (type) =>
  exported(RESOURCES, {
    secrets_providers: { type, state: { salt: `v1:${SALT.toString("base64")}:${seal("pulumi")}` } },
  });

test("a stack is partial without its passphrase, done with it, and rolled back across both steps", async () => {
  const before = state("passphrase");
  const space = new Workspace({ "a.json": before, "pass.txt": "open sesame\r\n" });
  const migrate = ["migrate", "a.json", "--yes", "--run", "both"];
  const partial = await space.json(migrate);
  deepEqual(
    [partial.status, partial.statuses, partial.report.stacks[0].sealedBlocks],
    [3, { "a.json": "partial" }, 2],
  );

  const done = await space.json(migrate, { env: { PULUMI_CONFIG_PASSPHRASE_FILE: "pass.txt" } });
  deepEqual([done.status, done.statuses], [0, { "a.json": "migrated" }]);
  const [changed, untouched] = JSON.parse(space.read("a.json")).deployment.resources;
  deepEqual([open(changed.inputs.rules), untouched], [rules({}), RESOURCES[1]]);
  doesNotMatch(
    JSON.stringify([done, filesIn(space.folder), filesIn(space.env.HOME)]),
    new RegExp(PRIVATE_PORT),
  );

  await space.run(["rollback", "both", "--yes"]);
  equal(space.read("a.json"), before);
});

test("a wrong passphrase is a clear error, and an empty variable wins over the file", async () => {
  const before = state("passphrase");
  const space = new Workspace({ "a.json": before, "pass.txt": "open sesame" });
  const env = { PULUMI_CONFIG_PASSPHRASE: "", PULUMI_CONFIG_PASSPHRASE_FILE: "pass.txt" };
  const { status, stderr } = await space.run(["migrate", "a.json", "--yes"], { env });
  match(stderr, /a.json: wrong passphrase: the one in PULUMI_CONFIG_PASSPHRASE does not open/);
  deepEqual([status, space.read("a.json")], [1, before]);
});

test("a passphrase from a pipe opens every stack, on every thread", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `${index}.json`);
  const space = new Workspace(Object.fromEntries(names.map((name) => [name, state("passphrase")])));
  for (const threads of ["1", "2"]) {
    const scan = [
      process.execPath,
      CLI,
      "scan",
      ".",
      "--json",
      "--schema",
      space.schema,
      "--threads",
      threads,
    ];
    const env = { PULUMI_CONFIG_PASSPHRASE_FILE: "/dev/stdin" };
    const { stdout } = await space.spawn("sh", ["-c", 'echo open sesame | "$@"', "sh", ...scan], { env });
    deepEqual(new Set(JSON.parse(stdout).stacks.map(({ status }) => status)), new Set(["stale"]));
  }
});

test("a passphrase is not tried on another provider's secrets", async () => {
  const space = new Workspace({ "a.json": state("cloud") });
  deepEqual((await space.json(["scan", "a.json"], { env: PASSPHRASE })).statuses, { "a.json": "partial" });
});

test.run();
