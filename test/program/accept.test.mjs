import { deepEqual, equal, match } from "node:assert/strict";
import { test } from "uvu";
import { hazard, report, stack } from "../report/saved.mjs";
import { Workspace } from "../support/stacks.mjs";

const TYPE = "acme:bus/queue:Queue";

function hazardAt(path, { stack = "dev", project = "shop", name = "q", kind = "input-removed" }) {
  return hazard(kind, true, { urn: `urn:pulumi:${stack}::${project}::${TYPE}::${name}`, type: TYPE, path });
}

/** Each with whether FILE accepts it. */
const HAZARDS = [
  [hazardAt("rules[3].port", { stack: "2024" }), true],
  [hazardAt("rules[3].port", { stack: "prod" }), false],
  [hazardAt("rules[3].portRange", { stack: "2024" }), false],
  [hazardAt("sku", { name: "log-a", kind: "replacement" }), true],
  [hazardAt("sku", { name: "log-a" }), false],
  [hazardAt("sku", { name: "log-a", kind: "replacement", project: "blog" }), false],
];

const SAVED = report(HAZARDS.map(([each], index) => stack(`s${index}`, { hazards: [each] })));

function reportWith(content) {
  const space = new Workspace({ "saved.json": JSON.stringify(SAVED), "accepted.yaml": content });
  return space.run(["report", "saved.json", "--accept", "accepted.yaml", "--json"]);
}

async function reasonsBy(content) {
  const { stdout } = await reportWith(content);
  return JSON.parse(stdout).stacks.map(({ hazards: [{ code, reason }] }) => code === "accepted" && reason);
}

const FILE = `format: 1
accept:
  - type: acme:bus/*
    path: rules.port
    stack: 2024
    reason: &why The rule is unused.
  - { name: "log-*", kind: replacement, project: shop, reason: *why }
`;

const REASONS = HAZARDS.map(([, isAccepted]) => isAccepted && "The rule is unused.");

test("an entry accepts the hazards that match all its fields", async () => {
  deepEqual(await reasonsBy(FILE), REASONS);
});

test("an entry that matches nothing is named by its line", async () => {
  match(
    (await reportWith(FILE.replace("log-*", "none"))).stderr,
    /^[^\n]*line 7: this entry matches no hazard.*\n$/,
  );
});

test("the file reads the same as Windows saves it, and may be empty", async () => {
  const windows = `\ufeff${FILE.replaceAll("\n", "\r\n")}`;
  for (const saved of [windows, Buffer.from(windows, "utf16le")]) deepEqual(await reasonsBy(saved), REASONS);
  for (const empty of ["", "# nothing yet\n", "accept:\n", "accept: []"])
    deepEqual(
      await reasonsBy(empty),
      HAZARDS.map(() => false),
    );
});

test("an error names the file, the place and the cause", async () => {
  const entry = (fields) => `accept:\n  - ${fields.join("\n    ")}\n`;
  const cases = [
    [entry(["type: a", "path: b"]), /accepted.yaml: line 2, column 5: the entry has no "reason"/],
    [entry(["type: a", "path: b", "reason:"]), /line 4, .*"reason" must be a text/],
    [entry(["type: a", "paht: b"]), /line 3, column 5: unknown field "paht" \(did you mean "path"\?\)/],
    [
      entry(["type: a", "kind: replacment"]),
      /line 3, column 11: there is no kind .*did you mean "replacement"/,
    ],
    [entry(["path: a", "reason: b"]), /needs a "type", a "name" or a "urn"/],
    [entry(["type: a", "reason: b"]), /needs a "path" or a "kind"/],
    [entry(["name: *-logs"]), /line 2, .*put it in quotes/],
    [entry(["type: a", "type: b"]), /line 3, .*unique/],
    ["format: 2\n", /line 1, column 9: .*only format 1/],
    ["accept:\n  type: a\n", /line 2, .*expected a list/],
    ["- type: a\n", /line 1, .*expected the fields format, accept/],
  ];
  for (const [content, message] of cases) {
    const { status, stderr } = await reportWith(content);
    equal(status, 1);
    match(stderr, message);
  }
});

test.run();
