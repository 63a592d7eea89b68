import { deepEqual } from "node:assert/strict";
import { test } from "uvu";
import {
  expectEdits,
  expectLeft,
  hazard,
  remove,
  rename,
  reshape,
  respell,
  retype,
  set,
  statusesIn,
} from "./support.mjs";

const IMPORT = 'import * as acme from "@pulumi/acme";\n';
const edits = (title, body, ...hazards) => test(title, () => expectEdits("index.ts", IMPORT + body, hazards));
const whole = (title, name, source, ...hazards) => test(title, () => expectEdits(name, source, hazards));
const leaves = (title, body, reason, ...hazards) =>
  test(`it leaves ${title}`, () => expectLeft("index.ts", IMPORT + body, hazards, reason));

const express = (more) => rename("enableExpress", "expressEnabled", {}, more);
const TOPIC = "acme:events/topic:Topic";

edits(
  "a key is renamed at any depth, and comments and other keys of that name stay",
  `new acme.bus.Queue("q", {
	// enableExpress is cheap
	«enableExpress|expressEnabled»: true, /* really */
	tags: { enableExpress: "yes" },
	rules: [{ '«port|fromPort»': 1 }, { «port|fromPort»: 2 }],
});
new acme.bus.Topic("q", { enableExpress: true });`,
  express(),
  rename("rules[0].port", "fromPort"),
  rename("rules[1].port", "fromPort"),
);

edits(
  "a shorthand is written out",
  `const enableExpress = true, path = "/id", days = 30;
new acme.bus.Queue("q", { «|expressEnabled: »enableExpress, «path|paths: [path]», «days|days: String(days)» });`,
  express(),
  rename("path", "paths", { reshape: "list" }),
  reshape("days", "string"),
);

edits(
  "a list of one becomes its element, and a key inside it is renamed too",
  `new acme.bus.Queue("q", {
    «loggings: [|logging: »{
        «bucket|target»: "b",
    }«]|»,
    limits: «[|(» // the only one
        { most: 1 }«,|»
    «]|)»,
    role: «|[»{ arn: "a" }«|]»,
});`,
  rename("loggings", "logging", { reshape: "element" }),
  rename("loggings[0].bucket", "target"),
  reshape("limits", "element"),
  reshape("role", "list"),
);

edits(
  "scalars change their type, spelling or value",
  `const zone = new acme.dns.Zone("z");
new acme.bus.Queue("q", {
  days: «3_600|"3600"», size: «'250'|250», on: prod ? «true|"true"» : «false|"false"», seconds: «30 * 86400|String(30 * 86400)»,
  sku: «'basic'|'Basic'», skus: [«"STANDARD"|"Standard"», "Basic"], «vpc: true|domain: "vpc"», «zoneId: zone.id|zoneIds: [zone.id]»,
  ports: [«1|"1"», «2|"2"»],
});`,
  reshape("days", "string"),
  reshape("size", "number"),
  reshape("on", "string"),
  reshape("seconds", "string"),
  respell("sku"),
  respell("skus[0]"),
  rename("vpc", "domain", { values: [[true, "vpc"]] }),
  rename("zoneId", "zoneIds", { reshape: "list" }),
  reshape("ports[0]", "string"),
);

edits(
  "a default is written out in the style of its neighbours",
  `new acme.bus.Queue("q", {
  size: 1, // in GB«|
  sku: "Basic",»
});
new acme.bus.Queue("inline", { size: 1«|, sku: "Basic"» });
new acme.bus.Queue("bare"«|, { sku: "Basic", zones: ["1"] }»);
new acme.bus.Queue("empty", {«| sku: "Basic" »});
new acme.bus.Queue("nested", {
  rules: [{ port: 1«|, on: true» }, { port: 2, on: false }]«|,
  sku: "Basic"»
});`,
  ...["q", "inline", "bare", "empty", "nested"].map((name) => set("sku", "Basic", { name })),
  set("zones", ["1"], { name: "bare" }),
  set("rules[*].on", true, { name: "nested" }),
);

edits(
  "inputs move into an object, and others go",
  `new acme.bus.Queue("q", {
  «cores: 2|cpu: { count: 2, threads: n }»,
«  threads: n,
  arn: "a",
|»  size: 1,
});
new acme.bus.Queue("has", { «cores: 2, |»cpu: { threads: 1«|, count: 2» }«, arn: "a"|» });`,
  ...["q", "has"].flatMap((name) => [rename("cores", "cpu.count", {}, { name }), remove("arn", { name })]),
  rename("threads", "cpu.threads"),
);

edits(
  "ignoreChanges follows a renamed input",
  `new acme.bus.Queue("q", { «enableExpress|expressEnabled»: true, «logs: [{ to: 1 }]|log: { to: 1 }» },
  { ignoreChanges: ["«enableExpress|expressEnabled»", "«logs[0].to|log.to»", "tags.enableExpress"] });`,
  express(),
  rename("logs", "log", { reshape: "element" }),
);

edits(
  "constants and spreads of the same file are followed",
  `const common = { «enableExpress|expressEnabled»: true, location: "west" };
const settings = { sku: «"basic"|"Basic"», other: "basic" } as const;
const args: acme.bus.QueueArgs = { ...common, sku: settings.sku, ...(prod ? { «max|most»: 1 } : {}) };
new acme.bus.Queue("q", args);
new acme.bus.Queue("r", { ...common, label: settings.other + common.location });`,
  express(),
  express({ name: "r" }),
  respell("sku"),
  rename("max", "most"),
);

edits(
  "loops, helper functions and components are followed",
  `for (const { name } of [{ name: "a" }]) new acme.bus.Queue(name, { «a|b»: 1 });
["x", "y"].forEach((each) => new acme.bus.Queue(\`loop-\${each}\`, { rules: ports.map((port) => ({ «|from: »port })) }));
const make = (name: string) => new acme.bus.Queue(name + "-made", { «a|b»: 1 });
class Worker extends pulumi.ComponentResource {
  constructor(name: string, private readonly args: Args) {
    super("shop:index:Worker", name);
    new acme.bus.Queue(\`\${name}-jobs\`, { «a|b»: args.a }, { parent: this });
  }
}
class Fast extends acme.bus.Queue {
  constructor(name: string) { super(\`fast-\${name}\`, { «a|b»: 1 }); }
}`,
  ...["a", "one-made", "mail-jobs", "fast-1"].map((name) => rename("a", "b", {}, { name })),
  rename("rules[0].port", "from", {}, { name: "loop-y" }),
);

edits(
  "a value in the list that a loop goes through is edited there",
  `const queues = [{ name: "a", sku: «"basic"|"Basic"» }, { name: "b", sku: "Standard" }];
for (const queue of queues) new acme.bus.Queue(queue.name, { sku: queue.sku });`,
  respell("sku", { name: "a" }),
);

edits(
  "a removed type becomes its successor, in declared types too",
  `const args: «acme.bus.QueueArgs|acme.events.TopicArgs» = { «a|b»: 1 };
export const queue: «acme.bus.Queue|acme.events.Topic» = new «acme.bus.Queue|acme.events.Topic»("q", args);`,
  retype(TOPIC),
  rename("a", "b"),
);

for (const [title, source] of Object.entries({
  "a class": `«import { Queue } from '@pulumi/acme/bus'|import { Topic } from '@pulumi/acme/events'»\nnew «Queue|Topic»('q')`,
  "one class of several": `«|import { Topic } from "@pulumi/acme/events";\n»import { Rule«, Queue|» } from "@pulumi/acme/bus";\nnew «Queue|Topic»("q"); new Rule("r");`,
  "a class under an alias": `import { «Queue|Topic» as Q } from "@pulumi/acme/«bus/queue|events»";\nnew Q("q");`,
  "a module": `import * as «bus|events» from "@pulumi/acme/«bus|events»";\nnew «bus.Queue|events.Topic»("q");`,
  "a module that is still used": `«|import { events } from "@pulumi/acme";\n»import { bus } from "@pulumi/acme";\nnew «bus.Queue|events.Topic»("q"); new bus.Rule("r");`,
  "a name that is taken": `import { «Queue|Topic as EventsTopic» } from "@pulumi/acme/«bus|events»";\nclass Topic {}\nnew «Queue|EventsTopic»("q");`,
  "what is imported already": `import { Topic } from "@pulumi/acme/events";\n«import { Queue } from "@pulumi/acme/bus";\n|»new «Queue|Topic»("q"); new Topic("t");`,
  "a required class": `const { «Queue|Topic» } = require("@pulumi/acme/«bus|events»");\nnew «Queue|Topic»("q");`,
})) {
  whole(`the import of ${title} follows a removed type`, "index.js", source, retype(TOPIC));
}

whole(
  "aliases of the package are followed",
  "index.ts",
  `import cloud = require("@pulumi/acme");
const { Queue: Q } = cloud.bus;
export = async () => { new Q("q", { «enableExpress|expressEnabled»: true }); };`,
  express(),
);

whole(
  "an explicit provider's setting is edited",
  "index.js",
  `const acme = require("@pulumi/acme");\nnew acme.Provider("west", { «role: |roles: [»{ arn }«|]» });`,
  rename("role", "roles", { reshape: "list" }, { type: "pulumi:providers:acme", name: "west" }),
);

const inFunction = (args) => `function make(args, key) {\n  new acme.bus.Queue("q", ${args}); // <-\n}`;
leaves("a spread", inFunction("{ ...args, enableExpress: true }"), /spread/, express(), set("sku", "Basic"));
leaves("a computed key", inFunction("{ [key]: true }"), /computed key/, express());
leaves("computed arguments", inFunction("argsFor(key)"), /computed/, express());
leaves(
  "a computed value",
  inFunction("{ sku: key.toLowerCase() }"),
  /computed/,
  respell("sku"),
  reshape("sku", "list"),
);
leaves("a list of two", inFunction("{ logs: [{}, {}] }"), /2 elements/, reshape("logs", "element"));
leaves(
  "a value that makes a resource",
  inFunction('{ arn: new acme.bus.Rule("r").arn }'),
  /another resource/,
  remove("arn"),
);
leaves(
  "two inputs with one new name",
  inFunction("{ a: 1, b: 2 }"),
  /same new name/,
  rename("a", "c"),
  rename("b", "c"),
);
leaves("JSON in a text", inFunction("{ role: '{}' }"), /JSON/, reshape("role", "list"));
leaves("a list in a text", inFunction('{ ips: "a,b" }'), /commas/, reshape("ips", "list"));
leaves("a value with no twin", inFunction('{ sku: "free" }'), /only in case/, respell("sku"));
leaves(
  "a value with no counterpart",
  inFunction("{ vpc: false }"),
  /counterpart/,
  rename("vpc", "domain", { values: [[true, "vpc"]] }),
);
leaves("both names", inFunction("{ enableExpress: true, expressEnabled: false }"), /both/, express());
leaves(
  "another value than the default",
  inFunction('{ sku: "Standard" }'),
  /another value/,
  set("sku", "Basic"),
);
leaves("a hazard that has no cure", inFunction("{ old: 1 }"), /^$/, hazard("old"));
leaves(
  "a file that does not parse",
  'new acme.bus.Queue("q", {\n  a: 1 b: 2 // <-\n});',
  /index.ts, line 3, cannot be read/,
  express(),
);
leaves(
  "a class of another package",
  'import * as other from "other";\nnew other.bus.Queue("q", { enableExpress: true });',
  /No declaration/,
  express(),
);
leaves(
  "a variable that hides the import",
  'function f(acme) { new acme.bus.Queue("q", { enableExpress: true }); }',
  /No declaration/,
  express(),
);

const withConstant = (declaration, more = "") =>
  `${declaration} // <-\nnew acme.bus.Queue("q", args);\n${more}`;
leaves(
  "a constant that another type uses",
  withConstant("const args = { enableExpress: true };", 'new acme.bus.Topic("t", args);'),
  /also used on line 4/,
  express(),
);
leaves(
  "an exported constant",
  withConstant("export const args = { enableExpress: true };"),
  /exported/,
  express(),
);
leaves(
  "a constant of the user's own type",
  withConstant("const args: Mine = { enableExpress: true };"),
  /declared type/,
  express(),
);
for (const change of [
  "args.enableExpress = true;",
  "Object.assign(args, more);",
  "const b = args; tweak(b);",
  "(args as any).enableExpress = true;",
  "const b = prod ? args : {}; b.enableExpress = true;",
  "for (const each of [args]) each.enableExpress = true;",
  "tweak({ args });",
  "[args].find(isMain).enableExpress = true;",
  "for (const each of [args].filter(isMain)) each.enableExpress = true;",
  "const all = { args }; const copy = { ...all }; copy.args.enableExpress = true;",
]) {
  leaves(
    `an object that ${change} changes`,
    `const args = {};\n${change}\nnew acme.bus.Queue("q", args); // <-`,
    /computed/,
    hazard("enableExpress"),
  );
}

test("a change to a shallow copy leaves the original known to be fixed", async () => {
  const body = `const args = { expressEnabled: true };
const other = { ...args };
other.enableExpress = true;
new acme.bus.Queue("q", args);`;
  deepEqual(await statusesIn({ "index.ts": IMPORT + body }, [express()]), ["done"]);
});

test.run();
