// How a provider's types and properties are spelt in its SDKs.

import { isProviderType, packageOf } from "../../pulumi/urn";
import type { Expression, Import, Specifier } from "./expressions";

const NPM_PACKAGE = /^(?:@pulumi(?:verse)?\/|(?:@[\w.-]+\/)?pulumi-)([\w-]+)/;
const PYTHON_PACKAGE = /^(?:pulumi(?:verse)?_|[a-z\d]+_pulumi_)(\w+)/;

/** The provider and the modules in it, such as `aws`, `s3`. Undefined for any other package. */
export function pathOfImport({ module, member }: Specifier, form: string): string[] | undefined {
  const [whole, provider] = (form === "python" ? PYTHON_PACKAGE : NPM_PACKAGE).exec(module) ?? [];
  if (!whole || !provider || provider === "pulumi") return undefined;
  const inside = module.slice(whole.length).replace(/\.js$/, "").split(/[./]/);
  return [provider.replaceAll("_", "-"), ...inside, member ?? ""].filter(
    (part) => !["", "index", "provider"].includes(part),
  );
}

/** The package that an import is from, such as `@pulumi/aws`. */
export function packageOfImport({ module, statement }: Import): string {
  return (statement.form === "python" ? PYTHON_PACKAGE : NPM_PACKAGE).exec(module)?.[0] ?? module;
}

/** What an expression names in a provider's SDK, such as `aws`, `s3`, `Bucket`, whatever it was imported as. */
export function sdkPathOf(expression: Expression, depth = 0): string[] | undefined {
  if (expression.kind === "access") return sdkPathOf(expression.object, depth)?.concat(expression.name);
  if (expression.kind !== "name" || !expression.binding || depth > 10) return undefined;
  const { imported, values } = expression.binding;
  if (imported) return imported.sdkPath;
  return values[0] && values.length === 1 ? sdkPathOf(values[0], depth + 1) : undefined;
}

/** The path of a token's class. It also takes YAML's short forms, such as `aws:s3:Bucket` and `random:RandomPet`. */
export function pathOfToken(token: string): string[] {
  if (isProviderType(token)) return [packageOf(token), "Provider"];
  const [provider = "", ...rest] = token.split(":");
  const className = rest.pop() ?? "";
  // Kubernetes has modules such as `networking.k8s.io/v1`, which its SDKs call `networking.v1`.
  const modules = rest.flatMap((module) => module.split("/")).map((part) => part.split(".")[0] ?? "");
  return withoutFile([provider, ...modules, className]).filter((part) => part !== "index");
}

export function classOf(token: string): string {
  return pathOfToken(token).at(-1) ?? "";
}

/** Drops the file that holds the class: `bucket` in `aws`, `s3`, `bucket`, `Bucket`. */
function withoutFile(path: string[]): string[] {
  const isFile = path.length > 3 && plain(path.at(-2) ?? "") === plain(path.at(-1) ?? "");
  return isFile ? path.toSpliced(-2, 1) : path;
}

const plain = (part: string): string => part.replaceAll("_", "").toLowerCase();

/** A text that is the same for a type's token and for its class in every language. */
export function typeKey(path: string[]): string {
  const [provider = "", ...rest] = withoutFile(path);
  const className = rest.pop() ?? "";
  return [provider, ...rest.map(plain), className].join(".");
}

/** Python's SDKs have a class for each nested object, such as `BucketLoggingArgs`. */
export function isArgumentsClass(name: string): boolean {
  return name.endsWith("Args") || name.endsWith("ArgsDict");
}

/** The type of resource that a call of this expression makes, if it makes one. */
export function resourceTypeOf(callee: Expression): string | undefined {
  const path = sdkPathOf(callee);
  const className = path?.at(-1) ?? "";
  return path && /^[A-Z]/.test(className) && !isArgumentsClass(className) ? typeKey(path) : undefined;
}

const PYTHON_KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except exec finally for from global if import in
  is lambda nonlocal not or pass print raise return try while with yield`.split(/\s+/),
);

/** Pulumi's rule for Python: `enableIPForwarding` is `enable_ip_forwarding`, and `podCIDRs` is `pod_cidrs`. */
export function pythonName(name: string): string {
  // Pulumi keeps an earlier rule's spelling for this one name.
  if (name === "openXJsonSerDe") return "open_x_json_ser_de";
  const snake = name
    .replace(/([^A-Z_])([A-Z])/g, "$1_$2")
    .replace(/([A-Z])([A-Z][a-rt-z])/g, "$1_$2")
    .toLowerCase();
  return PYTHON_KEYWORDS.has(snake) ? `${snake}_` : snake;
}

export function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}
