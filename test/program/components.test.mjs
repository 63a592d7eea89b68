import { deepEqual } from "node:assert/strict";
import { createEngine } from "destale";
import { test } from "uvu";
import { providerAt } from "../support/hazards.mjs";
import { bytesOf, documentOf } from "../support/values.mjs";

/** What a scan says of a component package at a version, when a provider moves to a major version. */
function adviceFor(name, version, provider, major) {
  const [[plugin], [used, reference]] = [providerAt(version, {}, name), providerAt("0.1.0", {}, provider)];
  const [outer, inner] = [`${name}:index:Whole`, `${provider}:index:Part`];
  const resources = [
    plugin,
    used,
    { urn: `urn:pulumi:dev::shop::${outer}::a`, type: outer, custom: false },
    { urn: `urn:pulumi:dev::shop::${outer}$${inner}::b`, type: inner, provider: reference },
  ];
  const engine = createEngine({ format: 1, provider, version: `${major}.0.0`, resources: {} });
  const { notices } = engine.scan(bytesOf(documentOf(resources)), { hazards: true, providers: [provider] });
  return notices.map(({ code, detail }) => /move it to (\S+)|no release/.exec(detail)?.[0] ?? code);
}

test("the release to move to is the first that takes the provider's major version", () => {
  deepEqual(adviceFor("awsx", "2.21.0", "aws", 7), ["move it to 3.0.0"]);
  deepEqual(adviceFor("aws-apigateway", "2.1.1", "aws", 7), ["move it to 3.0.0"]);
  deepEqual(adviceFor("eks", "1.0.1", "aws", 6), ["move it to 2.0.0"]);
  deepEqual(adviceFor("eks", "1.0.1", "kubernetes", 4), ["move it to 2.0.0"]);
  deepEqual(adviceFor("awsx", "3.0.0", "aws", 40), ["no release"]);
});

test("a release between two known ones, or a pre-release, takes what its major version does", () => {
  const newestTaken = [
    ["awsx", "1.0.6", 5],
    ["awsx", "0.23.0", 3],
    ["eks", "3.0.0-alpha.0+dev", 6],
    ["eks", "v4.0.0", 7],
  ];
  for (const [name, version, major] of newestTaken) {
    const counts = [major, major + 1].map((target) => adviceFor(name, version, "aws", target).length);
    deepEqual(counts, [0, 1], `${name} ${version}`);
  }
  deepEqual(adviceFor("eks", "2.2.1", "gcp", 9), []);
});

test("nothing is claimed of an unknown package, or of a major version that is not known", () => {
  for (const name of ["platform", "constructor", "toString"])
    deepEqual(adviceFor(name, "1.0.0", "aws", 7), ["component-to-check"]);
  deepEqual(adviceFor("awsx", "40.0.0", "aws", 7), []);
});

test.run();
