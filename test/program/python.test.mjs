import { deepEqual } from "node:assert/strict";
import { test } from "uvu";
import {
  expectEdits,
  expectLeft,
  fix,
  folderWith,
  hazard,
  remove,
  rename,
  reshape,
  respell,
  retype,
  set,
} from "./support.mjs";

const IMPORT = "import pulumi_acme as acme\n";
const whole = (title, source, ...hazards) => test(title, () => expectEdits("__main__.py", source, hazards));
const edits = (title, body, ...hazards) => whole(title, IMPORT + body, ...hazards);
const leaves = (title, body, reason, ...hazards) =>
  test(`it leaves ${title}`, () => expectLeft("__main__.py", IMPORT + body, hazards, reason));

const express = (more) => rename("enableExpress", "expressEnabled", {}, more);
const TOPIC = "acme:events/topic:Topic";

edits(
  "a key is renamed in keywords, classes and dictionaries, in the spelling that it had",
  `acme.bus.Queue("q",
	«enable_express|express_enabled»=True,  # enable_express is cheap
	pool=acme.bus.QueuePoolArgs(«enable_ip_forwarding|pod_cidrs»=True),
	rules=[{"«max_size|size_limit»": 1}, {'«maxSize|sizeLimit»': 2}, dict(«max_size|size_limit»=3)],
	tags={"enable_express": "yes"})
`,
  express(),
  rename("pool.enableIPForwarding", "podCIDRs"),
  rename("rules[0].maxSize", "sizeLimit"),
);

edits(
  "each form of the constructor is understood",
  `acme.bus.Queue(resource_name="a", «old|new»=1, opts=pulumi.ResourceOptions(ignore_changes=["«old|new»"]))
acme.bus.Queue("b", acme.bus.QueueArgs(«old|new»=1), options)
acme.bus.Queue("c", args=acme.bus.QueueArgs(«old|new»=1))
common = {"«old|new»": 1}
acme.bus.Queue("d", options, **common)
acme.lambda_.Function("e", «old|new»=1)
`,
  ...["a", "b", "c", "d"].map((name) => rename("old", "new", {}, { name })),
  rename("old", "new", {}, { name: "e", type: "acme:lambda/function:Function" }),
);

edits(
  "values change their shape, type and spelling",
  `DAYS = 30
SKU = «'basic'|'Basic'»
acme.bus.Queue("q",
    «loggings=[|logging=»acme.bus.QueueLoggingArgs(
        to="b",
    )«]|»,
    role=«|[»dict(arn="a")«|]», days=«DAYS|str(DAYS)», on=«True|'true'», sku=SKU if small else "Standard",
    «incident_settings|incident»=«acme.bus.QueueIncidentSettingsArgs|acme.bus.QueueIncidentArgs»(
        group=«acme.bus.QueueIncidentSettingsGroupArgs|acme.bus.QueueIncidentGroupArgs»()),
    «cores=2|cpu={'core_count': 2}»,
«    arn="a",
|»)
`,
  rename("loggings", "logging", { reshape: "element" }),
  reshape("role", "list"),
  reshape("days", "string"),
  reshape("on", "string"),
  respell("sku"),
  rename("incidentSettings", "incident"),
  rename("cores", "cpu.coreCount"),
  remove("arn"),
);

edits(
  "the class of a list's elements is renamed in the singular",
  `acme.bus.Queue("q",
    «policies|addresses»=[«acme.bus.QueuePolicyArgs|acme.bus.QueueAddressArgs»(to="b")],
    «rules|edge_caches»=[«acme.bus.QueueRuleArgs|acme.bus.QueueEdgeCacheArgs»(to="b")],
    «limit|quotas»=«|[»«acme.bus.QueueLimitArgs|acme.bus.QueueQuotaArgs»(to="b")«|]»,
    «tunings=[|settings=»«acme.bus.QueueTuningArgs|acme.bus.QueueSettingsArgs»(to="b")«]|»)
`,
  rename("policies", "addresses"),
  rename("rules", "edgeCaches"),
  rename("limit", "quotas", { reshape: "list" }),
  rename("tunings", "settings", { reshape: "element" }),
);

edits(
  "a default is written out",
  `acme.bus.Queue("q"«|, port_mapping=True»)
acme.bus.Queue(
    "long",
    size=1«|,»  # in GB«|
    port_mapping=True,»
)
acme.bus.Queue("nested", pool={"size": 1«|, "port_mapping": True»})
`,
  set("portMapping", true),
  set("portMapping", true, { name: "long" }),
  set("pool.portMapping", true, { name: "nested" }),
);

edits(
  "loops, helper functions and components are followed",
  `for index, name in enumerate(names):
    acme.bus.Queue(f"loop-{index:02}-{name}", rules=[{"«a|b»": port} for port in ports if port])
queues = [acme.bus.Queue("each-%s" % name, «a|b»=1) for name in ["x", "y"]]

def make(name: str, size=1):
    return acme.bus.Queue("{}-made".format(name), «a|b»=size)

class Worker(pulumi.ComponentResource):
    def __init__(self, name, opts=None):
        super().__init__("shop:index:Worker", name, None, opts)
        self.queue = acme.bus.Queue(name + "-jobs", «a|b»=1, opts=pulumi.ResourceOptions(parent=self))
`,
  rename("rules[0].a", "b", {}, { name: "loop-01-x" }),
  ...["each-x", "one-made", "mail-jobs"].map((name) => rename("a", "b", {}, { name })),
);

for (const [title, source] of Object.entries({
  "the package": `${IMPORT}«acme.bus.Queue|acme.events.Topic»("q", pool=«acme.bus.QueuePoolArgs|acme.events.TopicPoolArgs»(size=1))\n`,
  "a module": `from pulumi_acme import «bus|events»\n«bus.Queue|events.Topic»("q")\n`,
  "a module under an alias": `import pulumi_acme.«bus|events» as b\nb.«Queue|Topic»("q")\n`,
  "some classes of several": `«|from pulumi_acme.events import Topic\nfrom pulumi_acme.events import TopicPoolArgs\n»from pulumi_acme.bus import Rule«, Queue, QueuePoolArgs|»\n«Queue|Topic»("q", pool=«QueuePoolArgs|TopicPoolArgs»())\nRule("r")\n`,
})) {
  whole(`the import of ${title} follows a removed type`, source, retype(TOPIC));
}

leaves(
  "unpacked keywords",
  'def make(**more):\n    acme.bus.Queue("q", enable_express=True, **more)  # <-\n',
  /spread/,
  express(),
);
leaves(
  "a dictionary that is changed",
  'args = {}\nargs["old"] = 1\nacme.bus.Queue("q", **args)  # <-\n',
  /spread/,
  hazard("old"),
);
leaves(
  "a dictionary that is updated",
  'args = {}\nargs.update(more)\nacme.bus.Queue("q", **args)  # <-\n',
  /spread/,
  hazard("old"),
);
leaves(
  "a dictionary that is changed through another",
  'args = {}\nby_name = {"q": args}\nby_name.get("q")["old"] = 1\nacme.bus.Queue("q", **args)  # <-\n',
  /spread/,
  hazard("old"),
);
leaves(
  "a file that does not parse",
  'x = 1\nacme.bus.Queue("q", a=1 b=2)  # <-\n',
  /line 3, cannot be read/,
  express(),
);

leaves(
  "a module that is imported by its whole path",
  'import pulumi_acme.bus\npulumi_acme.bus.Queue("q")  # <-\n',
  /whole path/,
  retype(TOPIC),
);

test("a constant that another module imports is left", async () => {
  const folder = folderWith({
    "queues.py": `${IMPORT}SKU = "basic"\nacme.bus.Queue("q", sku=SKU)\n`,
    "__main__.py": "from queues import SKU\n",
  });
  deepEqual((await fix(folder, [respell("sku")])).statuses, ["manual"]);
});

test.run();
