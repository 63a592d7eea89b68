// Made-up provider settings. Unconfigured, most providers panic while planning.

import { isRecord, own } from "../../base/objects";
import { MARK_UUID } from "../../plugins/sandbox/environment";
import type { JsonValue } from "../../schema/types";
import { MARK, REGIONS } from "../mark";
import type { Field } from "./fields";
import { build, marked } from "./values";

type Settings = Readonly<Record<string, JsonValue>>;

/** By the prefix of a provider's resource names. A setting that a version lacks is not sent. */
export function madeUpSettings(prefix: string, stub: string): Settings {
  const known: Record<string, Settings> = {
    aws: {
      region: REGIONS.aws,
      access_key: MARK,
      secret_key: MARK,
      max_retries: 1,
      skip_credentials_validation: true,
      skip_get_ec2_platforms: true,
      skip_metadata_api_check: true,
      skip_region_validation: true,
      skip_requesting_account_id: true,
    },
    google: { project: MARK, region: REGIONS.google, zone: `${REGIONS.google}-a`, access_token: MARK },
    azurerm: {
      features: {},
      subscription_id: MARK_UUID,
      tenant_id: MARK_UUID,
      client_id: MARK_UUID,
      use_cli: false,
      use_msi: true,
      msi_endpoint: `${stub}/token`,
      skip_provider_registration: true,
    },
  };
  return own(known, prefix) ?? {};
}

export function providerConfig(fields: readonly Field[], settings: Settings): Record<string, unknown> {
  const valueOf = ({ schema }: Field): unknown => (schema.required ? marked(schema) : null);
  const config = build(fields, { blocks: new Set(), valueOf });
  for (const { name, schema, children } of fields) {
    const given = own(settings, name) ?? (children && schema.required ? {} : undefined);
    if (given === undefined) continue;
    if (children && schema.type !== "map") {
      const elements = [given].flat().filter(isRecord);
      const filled = elements.map((element) => providerConfig(children, element as Settings));
      config[name] = schema.type === "object" ? (filled[0] ?? null) : filled;
    } else config[name] = schema.type === "string" && typeof given !== "object" ? String(given) : given;
  }
  return config;
}
