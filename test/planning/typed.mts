// Compiled by types.test.mjs, and never run. A comment "error: TEXT" says that the next statement or
// member must not compile, and why.

import { createEngine } from "destale";
import {
  attr,
  autoName,
  block,
  boolDefault,
  computedDefault,
  type ConfigOf,
  type Context,
  defineFunction,
  defineProvider,
  defineResource,
  defineSchema,
  dynamicDefault,
  fromConfig,
  fromEnv,
  int32Default,
  int64Default,
  listDefault,
  mapDefault,
  objectDefault,
  type PlannedOf,
  rename,
  requiresReplace,
  requiresReplaceIf,
  retype,
  rewrite,
  setDefault,
  type StateOf,
  stringDefault,
  UNKNOWN,
  useStateForUnknown,
  validate,
} from "destale/provider";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const same = <A, B>(proof: Same<A, B>) => proof;

const filled = { optional: true, computed: true } as const;
const port = attr.int32({ required: true });

const attributes = {
  name: attr.string({ required: true, bridgeDefault: autoName(), planModifiers: [requiresReplace()] }),
  size: attr.int64({ ...filled, default: int64Default.static(10) }),
  zone: attr.string({ optional: true, computed: true }),
  password: attr.string({ writeOnly: true }),
  arn: attr.string({ computed: true, planModifiers: [useStateForUnknown()] }),
  tags: attr.map(attr.string()),
  rules: block.set({ port, open: attr.bool({ ...filled, default: boolDefault.static(false) }) }),
};

same<
  ConfigOf<typeof attributes>,
  {
    name?: string;
    size?: number;
    zone?: string;
    password?: string;
    tags?: Record<string, string>;
    rules?: { port: number; open?: boolean }[];
  }
>(true);
same<
  PlannedOf<typeof attributes>,
  {
    name: string;
    size: number;
    zone?: string;
    arn?: string;
    tags?: Record<string, string>;
    rules?: { port: number; open: boolean }[];
  }
>(true);
same<StateOf<typeof attributes>["arn"], string>(true);
// error: not assignable to parameter of type 'false'
same<StateOf<typeof attributes>["zone"], string>(true);

attr.list(attr.string(), { ...filled, default: listDefault.static(["a"]) });
attr.list(attr.string(), { ...filled, default: listDefault.static([]) });
attr.set(attr.object({ port }), { ...filled, default: setDefault.static([{ port: 1 }]) });
attr.map(attr.list(attr.int32()), { ...filled, default: mapDefault.static({ a: [1] }) });
attr.object({ port }, { ...filled, default: objectDefault.static({ port: 1 }) });
attr.dynamic({ ...filled, default: dynamicDefault.static({ a: [1, null] }) });
attr.string({ ...filled, default: { description: "", resolve: async ({ path }) => ({ value: path }) } });
attr.string({
  ...filled,
  default: stringDefault.custom({
    description: "",
    resolve: () => ({ diagnostics: [{ severity: "error", summary: "" }] }),
  }),
});
attr.int32({
  bridgeDefault: fromEnv("PORT", 80),
  planModifiers: [requiresReplaceIf(({ stateValue }) => stateValue === 80)],
});
attr.int32({
  planModifiers: [
    { description: "", modify: ({ stateValue }) => ({ planValue: stateValue?.valueOf() ?? UNKNOWN }) },
  ],
});
attr.dynamic({
  planModifiers: [requiresReplace(), { description: "", modify: ({ planValue }) => ({ planValue }) }],
});
attr.set(attr.object({ port }), {
  planModifiers: [requiresReplaceIf(({ stateValue }) => stateValue?.[0]?.port === 1)],
});
attr.string({ bridgeDefault: fromConfig("region") });
attr.string({ bridgeDefault: computedDefault({ description: "", compute: ({ name }) => name }) });

// error: 'number' is not assignable to parameter of type 'string'
stringDefault.static(1);
// error: "int64"
attr.string({ ...filled, default: int64Default.static(1) });
// error: "int32"
attr.int64({ ...filled, default: int32Default.static(1) });
// error: not assignable
attr.string({ ...filled, default: "hello" });
// error: 'computed' is missing
attr.string({ optional: true, default: stringDefault.static("a") });
// error: not assignable
attr.string({ required: true, computed: true });
// error: not assignable to type 'never'
attr.string({ optional: true, sensitiv: true });
// error: not assignable to type 'string'
attr.list(attr.string(), { ...filled, default: listDefault.static([1]) });
// error: "set"
attr.list(attr.string(), { ...filled, default: setDefault.static(["a"]) });
// error: not assignable to type 'boolean'
attr.map(attr.bool(), { ...filled, default: mapDefault.static({ a: "yes" }) });
// error: 'port' is missing
attr.object({ port }, { ...filled, default: objectDefault.static({}) });
// error: not assignable to type 'string
stringDefault.custom({ description: "", resolve: async () => ({ value: 1 }) });
// error: not assignable
attr.bool({ bridgeDefault: autoName() });
// error: not assignable
attr.bool({ bridgeDefault: fromEnv("A", "no") });
// error: not assignable
attr.int32({ planModifiers: [{ description: "", modify: () => ({ planValue: true }) }] });
// error: 'required' does not exist
block.list({ port }, { required: true });

createEngine(
  defineSchema({
    provider: "p",
    resources: {
      "p:index:A": {
        attributes,
        modifyPlan: ({ plan, state }) => ({ plan: plan && { ...plan, size: state?.size } }),
      },
      // error: 'size' does not exist
      "p:index:B": { attributes: { port }, modifyPlan: ({ state }) => void state?.size },
    },
  }),
);

const server = defineResource({
  attributes,
  async create({ name, size }, { client, inputs }: Context<URL> & { inputs: { password?: string } }) {
    return { id: name, arn: `${client.host}/${size.toFixed()}/${inputs.password}` };
  },
  read: (id, prior) => ({ ...prior, name: id, size: 1, arn: "" }),
  update: async (_id, planned, prior, { inputs }) => void [planned.name, prior.arn.length, inputs.password],
});
same<ConfigOf<typeof server>, ConfigOf<typeof attributes>>(true);

// error: 'arn' is missing
defineResource({ attributes, create: () => ({ id: "a" }) });
// error: not assignable
defineResource({ attributes, create: () => ({ id: "a", arn: 1 }) });
// error: 'password' does not exist
defineResource({ attributes, create: (planned) => ({ id: planned.password, arn: "" }) });

const config = { endpoint: attr.string({ required: true }) };
const named = { name: "p", version: "1.0.0", config };
defineProvider({ ...named, configure: async ({ endpoint }) => new URL(endpoint), resources: { server } });
// error: not assignable
defineProvider({ ...named, configure: () => 1, resources: { server } });
// error: not assignable
defineProvider({ ...named, resources: { server } });
defineProvider({
  ...named,
  resources: {
    Inline: defineResource({
      attributes: { port },
      create: ({ port }, { client }: Context<{ endpoint: string }>) => ({ id: client.endpoint + port }),
    }),
  },
});

const versioned = {
  host: attr.string({
    required: true,
    validators: [validate.length({ max: 9 })],
    compareBy: (text) => text.trim(),
  }),
  kind: attr.enum(["A", "MX"], { ...filled, default: stringDefault.static("A") }),
  size: attr.enum({ Small: 1, Large: 2 }),
  body: attr.asset(),
};
same<PlannedOf<typeof versioned>["kind"], "A" | "MX">(true);
same<ConfigOf<typeof versioned>["size"], 1 | 2 | undefined>(true);
same<NonNullable<ConfigOf<typeof versioned>["body"]>["hash"], string | undefined>(true);
// error: '"TXT"' is not assignable
attr.enum(["A", "MX"], { ...filled, default: stringDefault.static("TXT") });
// error: not assignable
attr.string({ validators: [validate.range({ min: 1 })] });

const create = () => ({ id: "1", size: null });
defineResource({
  attributes: versioned,
  upgrades: [
    retype("name", attr.int32(), (old) => old.toFixed()),
    rename("name", "hostname"),
    rename("hostname", "host"),
    rewrite({ mail: attr.bool() }, ({ mail }) => ({ kind: mail ? "MX" : "A" })),
  ],
  validators: [{ description: "", validate: ({ host }) => (host.length > 1 ? undefined : "too short") }],
  create,
  read: (id) => (id ? { id, host: "h", kind: "A" as const, size: null } : null),
});
// error: an upgrade gives a name or a type that the attributes lack
defineResource({ attributes: versioned, upgrades: [rename("hostname", "hots")], create });
// error: an upgrade gives a name or a type that the attributes lack
defineResource({ attributes: versioned, upgrades: [retype("host", attr.string(), Number)], create });
// error: 'trim' does not exist on type 'number'
retype("port", attr.int32(), (old) => old.trim());

const lookup = { name: attr.string({ required: true }), arn: attr.string({ computed: true }) };
defineFunction({ attributes: lookup, invoke: ({ name }) => ({ arn: name.trim() }) });
// error: not assignable
defineFunction({ attributes: lookup, invoke: () => ({}) });
