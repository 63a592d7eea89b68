// The expected values are those in terraform-provider-kubernetes's source, at the tags v1.13.3 and v2.38.0.

import { deepEqual, match } from "node:assert/strict";
import { test } from "uvu";
import { condaPrefix } from "../../support/conda.mjs";
import { attributesOf, defaultsIn, defaultsOf } from "../../support/schemas.mjs";
import { isolate } from "../support/sandbox.mjs";
import { probe } from "./programs.mjs";

const VERSIONS = ["1.13.3", "2.38.0"].map((version) =>
  condaPrefix(`terraform-provider-kubernetes=${version}`),
);
isolate();

const { schema, stderr } = await probe(VERSIONS);
const attributes = attributesOf(schema);

test("just these defaults went or changed, on attributes that are still there", () => {
  const moved = [...attributes].filter(
    ([, each]) => each.formerDefaults.length > 0 && !each.removed && each.default !== "unknown",
  );
  deepEqual(Object.fromEntries(moved.map(([name, each]) => [name, defaultsOf(each)])), {
    "kubernetes_deployment.spec.replicas": "1 -> none",
    "kubernetes_ingress.wait_for_load_balancer": "false -> none",
    "kubernetes_pod.spec.automount_service_account_token": "false -> true",
    "kubernetes_stateful_set.spec.replicas": "1 -> none",
    "kubernetes_stateful_set.wait_for_rollout": "false -> true",
  });
});

test("live defaults, at any depth, and a removed attribute", () => {
  const expected = {
    "kubernetes_deployment.spec.progress_deadline_seconds": "600",
    "kubernetes_deployment.spec.paused": "false",
    "kubernetes_deployment.spec.template.spec.container.port.protocol": '"TCP"',
    "kubernetes_deployment.spec.template.spec.volume.empty_dir.medium": '""',
    "kubernetes_namespace.metadata.namespace": "no such attribute",
    "kubernetes_secret.type": '"Opaque"',
    "kubernetes_service.metadata.namespace": '"default"',
    "kubernetes_service.spec.external_name": "-",
    "kubernetes_replication_controller.spec.template.enable_service_links": "true -> removed",
  };
  deepEqual(defaultsIn(schema, expected), expected);
});

test("what replaces", () => {
  const names = [
    "kubernetes_secret.type",
    "kubernetes_service.metadata.namespace",
    "kubernetes_deployment.spec.paused",
  ];
  deepEqual(
    names.map((name) => attributes.get(name).forceNew),
    [true, true, false],
  );
});

test("the one resource that needs a cluster is named", () => {
  deepEqual(stderr.match(/(?<=not learnt in full: )\w+/g), ["kubernetes_manifest"]);
  match(stderr, /82 resources/);
});

test.run();
