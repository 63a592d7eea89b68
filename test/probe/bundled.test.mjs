// The bundled schemas decide what leaves a state when nobody gives a flag.

import { deepEqual, equal, match, ok, throws } from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { bundledNames, bundledSchema, createEngine, diffSchemas } from "destale";
import { test } from "uvu";
import { PROVIDERS } from "../../schemas/build/releases.mjs";
import { BundledSchema, bundledSources } from "../../dist/schema/bundled.js";
import { Catalog } from "../../dist/schema/catalog.js";
import { ROOT, SHARED_DATA, testWithSharedData } from "../support/places.mjs";
import { attributesOf, defaultsIn } from "../support/schemas.mjs";
import { schemaCommand } from "./command.mjs";

const SCHEMAS = Object.fromEntries(bundledNames().map((name) => [name, bundledSchema(name)]));
const expectDefaults = (name, expected) => deepEqual(defaultsIn(SCHEMAS[name], expected), expected);

test("the last major versions of each provider, made from the listed releases", () => {
  equal(
    bundledNames().join(" "),
    "aws@7 aws@6 aws@5 azure@6 azure@5 azure@4 azuread@6 azuread@5 cloudflare@6 gcp@10 gcp@9 gcp@8 gcp@7 random@4 tls@5",
  );
  for (const [name, { terraform, targets }] of Object.entries(PROVIDERS)) {
    for (const { binary, sdk } of targets) {
      const { version, complete, sources } = SCHEMAS[`${name}@${parseInt(sdk)}`];
      deepEqual([version, complete], [sdk, false]);
      equal(sources.at(-1), `@pulumi/${name} ${sdk}`);
      if (binary) ok(sources.includes(`terraform-provider-${terraform} ${binary}`), name);
    }
  }
  const sizes = Object.keys(PROVIDERS).map((name) => statSync(join(ROOT, `schemas/${name}.bin`)).size);
  ok(sizes.reduce((sum, size) => sum + size) < 5_000_000);
});

test("one type at a time gives the same as the whole", () => {
  const source = new BundledSchema("azure@5.89.0");
  for (const [token, resource] of Object.entries(SCHEMAS["azure@5"].resources)) {
    equal(JSON.stringify(source.resource(token)), JSON.stringify(resource));
  }
  for (const token of ["azure:", "azure:zzz", "azure:lb/loadBalancer:Load", "aws:s3/bucket:Bucket"]) {
    equal(source.resource(token), undefined);
  }
});

test("the records that a bundle ships are those that its JSON compiles to", () => {
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    const catalogs = [new Catalog([new BundledSchema(name)]), new Catalog([schema])];
    for (const token of Object.keys(schema.resources).filter((_, index) => index % 20 === 0)) {
      const [shipped, fresh] = catalogs.map((catalog) =>
        [catalog.find(token).type, catalog.targetOf(token).shapes].map((each) => Buffer.from(each.bytes)),
      );
      deepEqual(shipped, fresh, `${name} ${token}`);
    }
  }
});

test("the newest is the default, and a provider has only one schema", () => {
  const chosen = bundledSources(["gcp@8"], ["azure"]).map(
    ({ provider, version }) => `${provider} ${version}`,
  );
  deepEqual(chosen, [
    "aws 7.48.0",
    "azuread 6.9.1",
    "cloudflare 6.22.1",
    "gcp 8.41.1",
    "random 4.21.6",
    "tls 5.6.1",
  ]);
  throws(() => bundledSources(["aws@6", "aws@7"]), /second schema/);
  throws(() => bundledSources(["aws@6"], ["aws"]), /second schema/);
  throws(() => bundledSources(["../aws"]), /no schema is bundled/);
});

test("nothing is stripped without a former default, and no default is called removed without evidence", () => {
  for (const schema of Object.values(SCHEMAS)) {
    for (const [name, { formerDefaults, evidence, default: now }] of attributesOf(schema)) {
      if (!formerDefaults) throw new Error(`${name} has no formerDefaults`);
      if (now === "none") ok(formerDefaults.length > 0 && evidence, name);
    }
  }
});

test("what misleads a probe leads to no strip", () => {
  expectDefaults("aws@7", {
    "aws_lb.enable_cross_zone_load_balancing": "false",
    "aws_lb.dns_record_client_routing_policy": '"any_availability_zone"',
    "aws_sagemaker_endpoint_configuration.production_variants.initial_variant_weight": "1",
    "aws_cloudfront_origin_access_identity.comment": '""',
    "aws_autoscaling_group.mixed_instances_policy.instances_distribution.on_demand_base_capacity": "unknown",
    "aws_autoscaling_group.mixed_instances_policy.launch_template.override.instance_requirements.vcpu_count.min":
      "unknown",
    // Pulumi patches these defaults back in.
    "aws_launch_configuration.associate_public_ip_address": "false",
    // Their removal was proposed, and has not shipped.
    "aws_route53_resolver_rule.target_ip.port": "53",
    "aws_route53_resolver_rule.target_ip.protocol": '"Do53"',
    "aws_autoscaling_group.instance_refresh.preferences.max_healthy_percentage": "100",
  });
  expectDefaults("aws@6", { "aws_ssm_parameter.tier": '"Standard"' });
  for (const [name, attribute] of attributesOf(SCHEMAS["gcp@9"])) {
    if (name.endsWith(".deletion_policy") && attribute.computed) ok(attribute.default !== "none", name);
  }
  // In these versions the type is a resource of Pulumi's own.
  for (const name of ["aws@5", "aws@6"]) equal(SCHEMAS[name].resources["aws:s3/bucket:Bucket"], undefined);
});

test("the known changes come out", () => {
  expectDefaults("aws@7", {
    "aws_elasticache_replication_group.auth_token_update_strategy": '"ROTATE" -> none',
    "aws_elasticache_replication_group.engine": '"redis" -> none',
    "aws_ecs_service.availability_zone_rebalancing": '"DISABLED" -> none',
    "aws_lb_listener.mutual_authentication.ignore_client_certificate_expiry": "false -> none",
    "aws_alb_listener.mutual_authentication.ignore_client_certificate_expiry": "false -> none",
    "aws_spot_instance_request.network_interface.network_card_index": "0 -> none",
    "aws_dms_endpoint.s3_settings.csv_delimiter": '"," -> removed',
    "aws_redshift_cluster.encrypted": 'false -> "true"',
    "aws_redshift_cluster.publicly_accessible": "true -> false",
  });
  expectDefaults("aws@6", {
    "aws_elasticache_replication_group.auth_token_update_strategy": '"ROTATE"',
    "aws_api_gateway_rest_api.minimum_compression_size": "-1 -> none",
    "aws_vpc_endpoint.private_dns_enabled": "false -> none",
    "aws_lb_target_group.connection_termination": "false -> none",
  });
  expectDefaults("gcp@9", {
    "google_project_service.disable_on_destroy": "true -> none",
    "google_bigquery_table.view.use_legacy_sql": "true -> none",
    "google_artifact_registry_repository.remote_repository_config.npm_repository.public_repository":
      '"NPMJS" -> none',
  });
  expectDefaults("azure@6", {
    "azurerm_lb.sku": '"Basic" -> "Standard"',
    "azurerm_redis_cache.redis_configuration.data_persistence_authentication_method": '"SAS" -> none',
  });
  const { changes } = diffSchemas(SCHEMAS["azure@5"], SCHEMAS["azure@6"]);
  const sku = changes.find(
    ({ type, attribute }) => type === "azure:lb/loadBalancer:LoadBalancer" && attribute === "sku",
  );
  deepEqual([sku.change, sku.replaces], ["changed", "yes"]);
});

test("defaults that no full probe saw come out too", () => {
  // Between two probed releases.
  expectDefaults("aws@7", { "aws_lb_listener.tcp_idle_timeout_seconds": "350 -> none" });
  expectDefaults("azure@6", { "azurerm_servicebus_topic.max_size_in_megabytes": "5120 -> none" });
  expectDefaults("gcp@9", {
    // In blocks that the provider refuses in a dry run.
    "google_container_cluster.network_policy.provider": '"PROVIDER_UNSPECIFIED" -> none',
    "google_compute_security_policy.rule.rate_limit_options.enforce_on_key": '"ALL" -> none',
    // Only in the beta provider.
    "google_tpu_v2_vm.accelerator_type": '"v2-8" -> none',
    "google_project_service.check_if_service_has_usage_on_destroy": "false -> none",
  });
  expectDefaults("azuread@6", { "azuread_application.type": '"webapp/api" -> removed' });

  const engine = createEngine([SCHEMAS["azure@6"], SCHEMAS["gcp@9"]]);
  const found = ["changed-default", "removed-default-1", "removed-default-2"].map((name) => {
    const { findings } = engine.scan(readFileSync(join(ROOT, `test/fixtures/upgrades/missed-${name}.json`)));
    return findings
      .map(({ path, verdict, reason, advice }) => [path, verdict, reason, Boolean(advice)].join(" "))
      .join();
  });
  deepEqual(found, [
    "uniqueWriterIdentity keep changed true",
    "capacity strip default-removed true",
    "autoDeleteOnIdle strip default-removed false",
  ]);
});

test("where an upgrade guide says that behaviour changes, the advice names the value to set", () => {
  const advice = (name, ending) =>
    [...attributesOf(SCHEMAS[name])].find(([place, each]) => place.endsWith(ending) && each.advice)[1].advice;
  match(advice("gcp@9", ".view.use_legacy_sql"), /useLegacySql to true/);
  match(advice("aws@7", ".enable_machine_learning"), /enableMachineLearning to true/);
});

test("no replacement is promised where the provider suppresses the change", () => {
  const attribute = attributesOf(SCHEMAS["gcp@9"]).get("google_vmwareengine_private_cloud.type");
  deepEqual([attribute.default, attribute.forceNew], ["none", undefined]);
});

test("Pulumi's own types, inputs, aliases and settings are there", () => {
  const [aws, azure] = ["aws@7", "azure@6"].map((name) => SCHEMAS[name].pulumi);
  equal(aws.types["aws:apigateway/deployment:Deployment"].inputs.restApi, "any");
  equal(aws.types["aws:rds/instance:Instance"].renamedInputs.name, "dbName");
  equal(aws.types["aws:rds/instance:Instance"].schemaVersion, 2);
  equal(aws.types["pulumi:providers:aws"].renamedInputs.assumeRole, "assumeRoles");
  equal(azure.types["azure:sql/sqlServer:SqlServer"], undefined);
  equal(azure.aliases["azure:sql/sqlServer:SqlServer"], "azure:mssql/server:Server");
  // It has no Terraform resource to be paired with.
  ok(SCHEMAS["aws@6"].pulumi.types["aws:s3/bucket:Bucket"].inputs.lifecycleRules.list);
  for (const schema of Object.values(SCHEMAS)) {
    createEngine(schema);
    for (const [token, type] of Object.entries(schema.pulumi.types))
      ok(JSON.stringify(type).length < 60_000, token);
  }
});

test("types and properties have Pulumi's names", () => {
  const { resources } = SCHEMAS["aws@7"];
  equal(resources["aws:rds/instance:Instance"].terraformName, "aws_db_instance");
  equal(resources["aws:alb/listener:Listener"].terraformName, "aws_alb_listener");
  const { name, bridgeDefault } = resources["aws:lambda/function:Function"].attributes.function_name;
  deepEqual([name, bridgeDefault], ["name", true]);
});

test("the commands take bundled names", () => {
  match(
    schemaCommand(["diff", "gcp@8", "gcp"]).stdout,
    /gcp:projects\/service:Service\n(?: {4}.*\n)* +disableOnDestroy: true -> none/,
  );
  match(
    schemaCommand(["show"]).stdout,
    /^aws@7 +Pulumi's aws 7\.48\.0, from terraform-provider-aws 3\.74\.1, /,
  );
  deepEqual(JSON.parse(schemaCommand(["show", "azure@4"]).stdout), SCHEMAS["azure@4"]);
});

testWithSharedData("on the recorded states, these and no others are found", () => {
  const engine = createEngine(["aws@7", "azure@6", "gcp@9"].map((name) => SCHEMAS[name]));
  const folder = join(SHARED_DATA, "states");
  const findings = readdirSync(folder).flatMap(
    (file) => engine.scan(readFileSync(join(folder, file))).findings,
  );
  const kinds = findings.map(
    ({ type, attribute, reason, replaceRisk }) => `${type} ${attribute} ${reason} ${replaceRisk}`,
  );
  deepEqual([...new Set(kinds)].sort(), [
    "aws:apigateway/restApi:RestApi minimumCompressionSize default-removed false",
    "aws:ec2/vpcEndpoint:VpcEndpoint privateDnsEnabled default-removed false",
    "aws:elasticache/replicationGroup:ReplicationGroup authTokenUpdateStrategy default-removed false",
    "aws:elasticache/replicationGroup:ReplicationGroup engine default-removed false",
    "aws:lb/targetGroup:TargetGroup connectionTermination default-removed false",
    "aws:s3/bucket:Bucket acl deprecated false",
  ]);
});

test.run();
