import { Diagnostics, formatDiagnostic } from "../../planning/diagnostics";
import { fromOutside, type Wire, type WireObject } from "../../planning/forms";
import type { Spec } from "../../planning/spec";
import { expectObject, specOfType } from "../../planning/plan";
import { read } from "../../planning/read";
import { Redactor } from "../../planning/redaction";
import { hideSensitive } from "../../planning/secrets";
import type { Diagnostic } from "../../planning/types";
import { nameOfUrn, typeOfUrn } from "../../pulumi/urn";
import { Catalog } from "../../schema/catalog";
import type { Schema, SchemaJson } from "../../schema/types";
import { validateSchema } from "../../schema/validate";
import { DefaultFiller } from "./fill";
import { withoutListed } from "./olds";
import type { CheckRequest } from "./sources";
import type { Check, CheckFailure, CheckOptions, CheckResult } from "./types";
import { runValidators } from "./rules";

/** A Check hook: it validates inputs, and fills in and records bridge-style defaults. */
export function createCheck(schema: SchemaJson | readonly SchemaJson[], options: CheckOptions = {}): Check {
  const schemas = [schema].flat() as Schema[];
  for (const each of schemas) validateSchema(each);
  const catalog = new Catalog(schemas);
  return async (urn, olds, news, context = {}) => {
    const isUrn = urn.startsWith("urn:");
    const root = specOfType(catalog, isUrn ? typeOfUrn(urn) : urn);
    expectObject("old inputs", olds);
    expectObject("new inputs", news);
    const name = context.name || (isUrn ? nameOfUrn(urn) : undefined);
    return check(root, fromOutside(olds), {
      ...options,
      ...context,
      urn,
      name,
      news: fromOutside(news ?? {}),
      config: fromOutside(context.config),
    });
  };
}

export async function check(
  root: Spec,
  olds: Wire,
  request: CheckRequest,
  warn?: (message: string) => void,
): Promise<CheckResult & { inputs: WireObject }> {
  const { news, config, hasUnmarked, name = "" } = request;
  const holdings = { values: [news, olds], config, hasUnmarked, open: [name] };
  const diagnostics = new Diagnostics(root, news, new Redactor(root, holdings));
  read(root, withoutListed(root, news), diagnostics.error);
  const filled = await new DefaultFiller(request, diagnostics).value(root, news, olds, []);
  const inputs = hideSensitive(root, filled, hasUnmarked) as WireObject;
  // A value of the wrong type reads as null, and the validators around it would trip over the gap.
  if (diagnostics.errors === 0) await runValidators(root, inputs, [], diagnostics, hasUnmarked);
  const failures = diagnostics.all.filter(({ severity }) => severity !== "warning").map(failureOf);
  const warnings = diagnostics.all.filter(({ severity }) => severity === "warning").map(failureOf);
  for (const warning of warnings) warn?.(formatFailure(warning));
  return { inputs, failures, warnings };
}

function failureOf(diagnostic: Diagnostic): CheckFailure {
  return { property: diagnostic.path, reason: formatDiagnostic({ ...diagnostic, path: "" }) };
}

export function formatFailure({ property, reason }: CheckFailure): string {
  return `${property}: ${reason}`;
}
