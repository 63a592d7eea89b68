// The parts of the bundles' build that read a provider's Go source, and add it to what was probed.

import { deepEqual } from "node:assert/strict";
import { test } from "uvu";
import { expand, readGo } from "../../schemas/build/go-schema.mjs";
import { absorb, keepConfirmed, remember } from "../../schemas/build/history.mjs";
import { defaultsOf } from "../support/schemas.mjs";

const GO = `package demo

func resources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		"google_thing": resourceThing(),
	}
}

func resourceThing() *schema.Resource {
	resource := &schema.Resource{
		StateUpgraders: []schema.StateUpgrader{
			{
				Type: resourceThingV0().CoreConfigSchema().ImpliedType(),
			},
		},
		Schema: map[string]*schema.Schema{
			"tier": {
				Type: schema.TypeString,
				Description: \`A text whose next line is not code.
Default: "wrong",\`,
				Default: "basic", // A comment
			},
			"rule": ruleSchema(),
		},
	}
	if !features.Next() {
		resource.Schema["rule"].Elem.(*schema.Resource).Schema["port"].Default = 80
	}
	return resource
}

func resourceThingV0() *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"ancient": {Type: schema.TypeBool, Default: true},
		},
	}
}

func ruleSchema() *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeList,
		Elem: &schema.Resource{
			Schema: map[string]*schema.Schema{
				"port": {Type: schema.TypeInt, Default: 443},
			},
		},
	}
}
`;

test("helpers and every branch are read, and texts and old versions are not", () => {
  const { declarations, resources } = readGo(GO);
  const lookUp = (_, name) => declarations[name] && { node: declarations[name] };
  const { children } = expand(lookUp(undefined, resources.google_thing), lookUp);
  const defaults = ({ fields }) => fields.Default.map(({ text }) => text).sort();
  deepEqual(Object.keys(children), ["tier", "rule"]);
  deepEqual([defaults(children.tier), defaults(children.rule.children.port)], [['"basic"'], ["443", "80"]]);
});

const declares = (defaults, more) => ({ type: "string", defaults, ...more });

const CASES = [
  ["the probe saw none", undefined, declares([]), "confirmed", '"a" -> none'],
  [
    "the probe could not tell, and the source declares none",
    "unknown",
    declares([]),
    undefined,
    '"a" -> none',
  ],
  [
    "the source has something that was not read",
    "unknown",
    declares([], { isOpaque: true }),
    undefined,
    '"a" -> unknown',
  ],
  ["the source lacks the attribute", "unknown", undefined, undefined, '"a" -> unknown'],
  ["the source still has the default", "unknown", declares(["a"]), undefined, '"a"'],
  ["another branch still has the default", undefined, declares(["a"]), undefined, "-"],
  ["the default changed", { value: "b" }, declares(["b"]), "confirmed", '"a" -> "b"'],
  ["the binary treats it as the present default", undefined, declares([]), "same", "-"],
  ["the binary is in doubt, and no source speaks", undefined, undefined, "doubtful", "-"],
];

for (const [name, probed, declared, outcome, expected] of CASES) {
  test(`a former default, where ${name}`, async () => {
    const attributes = { tier: { type: "string", default: probed, formerDefaults: [] } };
    const source = { attributes: declared ? { tier: declared } : {}, release: "v2" };
    const claims = absorb(attributes, remember({}, { tier: declares(["a"]) }, "v1"), source, ["thing"]);
    await keepConfirmed(claims, (suspects) => suspects.map((suspect) => ({ ...suspect, outcome })));
    deepEqual(defaultsOf(attributes.tier), expected);
  });
}

test.run();
