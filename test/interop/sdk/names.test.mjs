import { test } from "uvu";
import * as assert from "uvu/assert";
import { pulumiName } from "../../../dist/schema/names.js";
import { seeded } from "../../support/random.mjs";
import { askSdk } from "./oracle.mjs";

const WORDS = `address alias analysis archive atlas axis box buffalo bus cache chassis child criterion data
  datum day deer ec2 equipment fish focus foot half hero human index information ingress ip key knife
  leaf match matrix media metadata money mouse news ox people person policy prefix proxy quiz radius ref
  rice s3 schema self series shelf sms status tag test tls tomato v2 vertex virus 3des x`.split(/\s+/);

test("attribute names are the bridge's, for 20,000 random ones", () => {
  const random = seeded(1);
  const word = () =>
    random.chance(0.8) ? random.pick(WORDS) : random.text(1 + random.below(5), "aefhimnosuxy");
  const nameOf = () =>
    random.pick(["", "", "", "", "_", "__"]) +
    random.list(1, 3, word).join(random.pick(["_", "_", "_", "__", ""])) +
    random.pick(["", "", "", "", "s", "_"]);
  const attribute = () =>
    random.pick([
      { type: "string" },
      { type: "map" },
      { type: "list" },
      { type: "list" },
      { type: "set" },
      { type: "set", maxItems: 1 },
    ]);
  const blocks = Array.from({ length: 10_000 }, () => {
    const name = nameOf();
    return { [name]: attribute(), [random.chance(0.2) ? `${name}s` : nameOf()]: attribute() };
  });
  const wrong = askSdk("names", blocks).flatMap((named, index) =>
    Object.entries(named).flatMap(([name, expected]) => {
      const ours = pulumiName(name, blocks[index][name], blocks[index]);
      return ours === expected ? [] : `${name}: ${ours}, not ${expected}`;
    }),
  );
  assert.equal(wrong.slice(0, 20), []);
});

test.run();
