import { deepEqual, equal, match } from "node:assert/strict";
import { test } from "uvu";
import {
  expectEdits,
  expectLeft,
  fix,
  folderWith,
  remove,
  rename,
  reshape,
  respell,
  retype,
  set,
} from "./support.mjs";

const HEAD = "name: shop\nruntime: yaml\n";
const edits = (title, body, ...hazards) =>
  test(title, () => expectEdits("Pulumi.yaml", HEAD + body, hazards));
const leaves = (title, body, reason, ...hazards) =>
  test(`it leaves ${title}`, () => expectLeft("Pulumi.yaml", HEAD + body, hazards, reason));

edits(
  "keys, shapes and spellings change, and comments and quotes stay",
  `resources:
  other:
    name: q
    type: acme:bus:Queue
    properties:
      «enableExpress|expressEnabled»: true # cheap
      "«loggings|logging»":
        «-| » to: b
          prefix: c
      limits: «[{ most: 1 }]|{ most: 1 }»
      role:
      « |-» arn: a
        session: b
      «zone: \${zone.id}|zones: ["\${zone.id}"]»
      path: «/id|[/id]»
      days: «30|"30"»
      size: «"5"|5»
      sku: «basic|Basic»
      skus: [«'standard'|'Standard'»]
      «cores: 2|cpu: { count: 2 }»
«      arn: a
|»    options:
      ignoreChanges: [«enableExpress|expressEnabled»]
`,
  rename("enableExpress", "expressEnabled"),
  rename("loggings", "logging", { reshape: "element" }),
  reshape("limits", "element"),
  reshape("role", "list"),
  rename("zone", "zones", { reshape: "list" }),
  reshape("path", "list"),
  reshape("days", "string"),
  reshape("size", "number"),
  respell("sku"),
  respell("skus[0]"),
  rename("cores", "cpu.count"),
  remove("arn"),
);

edits(
  "a default is written out",
  `resources:
  q:
    type: acme:bus/queue:Queue
    properties:
      rules:
        - port: 1 # http«|
          mode: "On"»
      script: |
        echo«|
      sku: Basic»

  bare:
    type: acme:bus:Queue«|
    properties:
      sku: Basic
      size: 1»
  flow: { type: acme:bus:Queue«|, properties: { sku: Basic }» }
  empty:
    type: acme:bus:Queue
    properties: {«| sku: Basic »}`,
  set("rules[0].mode", "On"),
  ...["q", "bare", "flow", "empty"].map((name) => set("sku", "Basic", { name })),
  set("size", 1, { name: "bare" }),
);

edits(
  "defaults for a block and for the block around it go into the right ones",
  `resources:
  q:
    type: acme:bus:Queue
    properties:
      pool:
        size: 1«|
        sku: Basic
      sku: Basic»
`,
  set("sku", "Basic"),
  set("pool.sku", "Basic"),
);

edits(
  "a block that loses its first members, or all of them, keeps its place",
  `resources:
  q:
    type: acme:bus:Queue
    properties:
      pool:
        «a: 1
        b: 2|{}»
      emptied:
        - «a: 1
          b: 2|{}»
      rules:
        - «a: 1
          b: 2
          |»c: 3
          d: 4
      hosts:
        - «cores: 1
          a: 1
          |»cpu: { size: 1«|, count: 1» }
          d: 4
      made:
        - «cores: 1|cpu: { count: 1 }»
«          a: 1
|»      size: 1
`,
  ...["pool", "emptied[0]", "rules[0]"].flatMap((block) => [remove(`${block}.a`), remove(`${block}.b`)]),
  ...["hosts[0]", "made[0]"].flatMap((block) => [
    rename(`${block}.cores`, "cpu.count"),
    remove(`${block}.a`),
  ]),
);

edits(
  "anchors, merges and variables are edited once, where they are written",
  `variables:
  sku: «basic|Basic»
resources:
  q: &queue
    type: acme:bus:Queue
    properties: &common
      «old|new»: 1
      sku: \${sku}
  r:
    type: acme:bus:Queue
    properties:
      <<: *common
      size: 2
  s:
    <<: *queue
`,
  ...["q", "r", "s"].flatMap((name) => [rename("old", "new", {}, { name }), respell("sku", { name })]),
);

edits(
  "a removed type keeps the form of its token",
  `resources:
  q:
    type: «acme:bus:Queue|acme:events:Topic»
  r:
    type: "«acme:bus/queue:Queue|acme:events/topic:Topic»"
`,
  ...["q", "r"].map((name) => retype("acme:events/topic:Topic", { name })),
);

test("a program in JSON stays JSON", () =>
  expectEdits(
    "Pulumi.yaml",
    `{ "name": "shop", "runtime": "yaml", "resources": { "q": { "type": "acme:bus:Queue", "properties": {
  "«old|new»": 1«|,
  "sku": "Basic"»
} } } }`,
    [rename("old", "new"), set("sku", "Basic")],
  ));

leaves(
  "an anchor that another type uses",
  `resources:
  q:
    type: acme:bus:Queue
    properties: &common
      old: 1 # <-
  t:
    type: acme:bus:Topic
    properties: *common
`,
  /also used on line 10/,
  rename("old", "new"),
);

edits(
  "a number becomes a string where its variable is defined",
  `variables:
  days: «30|"30"»
resources:
  q:
    type: acme:bus:Queue
    properties:
      days: \${days}
`,
  reshape("days", "string"),
);

leaves(
  "the result of a function",
  "resources:\n  q:\n    type: acme:bus:Queue\n    properties:\n      sku:\n        fn::select: [0, [basic]] # <-\n",
  /computed/,
  respell("sku"),
);

test("edits that would break the file are left, and those of other resources are made", async () => {
  const resource = (name, member) =>
    `  ${name}:\n    type: acme:bus:Queue\n    properties:\n      ${member}\n`;
  const program = (key) => `${HEAD}resources:\n${resource("q", "arn: a")}${resource("r", `${key}: 1`)}`;
  const hazards = [remove("arn"), set("sku", "Basic"), rename("old", "new", {}, { name: "r" })];
  const result = await fix(folderWith({ "Pulumi.yaml": program("old") }), hazards);
  deepEqual([result.statuses, result.read("Pulumi.yaml")], [["manual", "manual", "edited"], program("new")]);
  match(result.hazards[0].obstacle, /own check/);
});

const PROVIDER = { type: "pulumi:providers:acme", name: "default_1_0_0" };
const role = (stack) => rename("assumeRole", "assumeRoles", { reshape: "list" }, { ...PROVIDER, stack });

test("a default provider's setting is edited in its stack's file alone, and a secret stays as it is", async () => {
  const config = "config:\n  shop:assumeRole: mine\n  acme:assumeRole:\n    arn:\n      secure: v1:abc\n";
  const folder = folderWith({ "index.ts": "", "Pulumi.dev.yaml": config, "Pulumi.prod.yaml": config });
  const result = await fix(folder, [role("dev"), set("region", "west", PROVIDER)]);
  equal(
    result.read("Pulumi.dev.yaml"),
    "config:\n  shop:assumeRole: mine\n  acme:assumeRoles:\n  - arn:\n      secure: v1:abc\n  acme:region: west\n",
  );
  equal(result.read("Pulumi.prod.yaml"), config);
});

test("a setting of the whole project is edited there, and stackConfigDir is followed", async () => {
  const project = (key) =>
    `name: shop\nruntime: go\nstackConfigDir: stacks\nconfig:\n  acme:${key}:\n    value: x\n`;
  const folder = folderWith({
    "Pulumi.yaml": project("old"),
    "stacks/Pulumi.dev.yaml": "config:\n  acme:skip: 'true'\n",
  });
  const result = await fix(folder, [
    rename("old", "new", {}, PROVIDER),
    rename("skip", "skipAll", {}, PROVIDER),
  ]);
  equal(result.read("Pulumi.yaml"), project("new"));
  equal(result.read("stacks/Pulumi.dev.yaml"), "config:\n  acme:skipAll: 'true'\n");
});

test("a setting that may come from an environment, or whose stack has no file, is left", async () => {
  const folder = folderWith({ "Pulumi.dev.yaml": "environment:\n  - cloud\n" });
  const { statuses, hazards } = await fix(folder, [role("dev"), role("prod")]);
  deepEqual(statuses, ["manual", "manual"]);
  match(hazards[0].obstacle, /environment/);
  match(hazards[0].instruction, /^Rename `acme:assumeRole` to `acme:assumeRoles`, and make it a list/);
  match(hazards[1].obstacle, /Pulumi.prod.yaml is missing/);
});

test.run();
