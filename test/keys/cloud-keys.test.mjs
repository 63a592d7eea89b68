// What the real key services will not do on cue, and URLs that must lead nowhere. Every host is on loopback:
// a request for any other would go to the proxy, which notes it and passes nothing on.

import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "uvu";
import { withFakePulumi } from "../support/fake-pulumi.mjs";
import { Workspace } from "../support/stacks.mjs";
import { cloudState } from "./sealed.mjs";

const KEY = Buffer.alloc(32, 7);
const UNWRAPPED = { Plaintext: KEY.toString("base64"), data: { plaintext: KEY.toString("base64") } };

/** `answer` gives a status, a body and headers. As a proxy, it refuses every tunnel. */
async function server(answer = () => [200, UNWRAPPED]) {
  const seen = [];
  const listener = createServer(async (request, response) => {
    seen.push({
      url: request.url,
      headers: request.headers,
      body: await json(request).catch(() => undefined),
    });
    const [status, body, headers] = answer(seen.length);
    response.writeHead(status, headers).end(JSON.stringify(body));
  }).on("connect", ({ url }, socket) => {
    seen.push({ url });
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  return { seen, url: `http://127.0.0.1:${listener.address().port}` };
}

/** Scans a state for each key URL. Gives each stack's status with its whole report as text, and the hosts that were `tried`. */
async function scan(urls, env) {
  const proxy = await server(() => [403, {}]);
  const states = urls.map((url, index) => [`${100 + index}.json`, cloudState(KEY, url, "wrapped")]);
  const tokens = { VAULT_TOKEN: "made-up", GOOGLE_OAUTH_ACCESS_TOKEN: "made-up", PATH: "" };
  const { report, stderr } = await new Workspace(Object.fromEntries(states)).json(["scan", "."], {
    env: { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url, ...tokens, ...env },
  });
  const causes = report.stacks.map((stack) => `${stack.status} ${JSON.stringify(stack)}`);
  doesNotMatch(causes.join() + stderr, /made-up|wrapped/);
  return { causes, tried: proxy.seen.map(({ url }) => url) };
}

test("one call opens all the stacks that share a key, and none is made for a state without a sealed block", async () => {
  const vault = await server();
  const state = cloudState(KEY, "hashivault://web?engine=team/transit", "vault:v1:x");
  const plain = cloudState(KEY, "hashivault://other", "vault:v1:y").replaceAll('"rules"', '"note"');
  const space = new Workspace({ "a.json": state, "b.json": state, "c.json": plain });
  const env = {
    VAULT_SERVER_URL: `${vault.url}/`,
    VAULT_SERVER_TOKEN: "first",
    VAULT_TOKEN: "second",
    VAULT_NAMESPACE: "ns",
  };
  // A canary scans every stack first, and then reads one of them again.
  const { statuses } = await space.json(["migrate", ".", "--yes", "--canary"], { env });
  deepEqual(
    Object.values(statuses).filter((status) => status !== "migrated"),
    [],
  );
  deepEqual(
    vault.seen.map(({ url, headers, body }) => [
      url,
      headers["x-vault-token"],
      headers["x-vault-namespace"],
      body,
    ]),
    [["/v1/team/transit/decrypt/web", "first", "ns", { ciphertext: "vault:v1:x" }]],
  );
});

test("a busy service is asked again, and any other answer leaves the stack partial with its cause", async () => {
  const elsewhere = await server();
  const cases = [
    [[400, { __type: "ThrottlingException" }], /^stale/],
    [[503, {}], /^stale/],
    [
      [400, { __type: "AccessDeniedException", message: "wrapped" }],
      /^partial.*400 \(AccessDeniedException\).*kms:Decrypt/,
    ],
    [[307, {}, { location: elsewhere.url }], /^partial.*follows no redirect/],
    [[200, { Plaintext: "c2hvcnQ=" }], /^partial.*no key of 32 bytes/],
    [[200, "<html>"], /^partial.*no key of 32 bytes/],
  ];
  const answers = cases.flatMap(([first, cause]) =>
    cause.test("stale") ? [first, [200, UNWRAPPED]] : [first],
  );
  const kms = await server((count) => answers[count - 1]);
  const urls = cases.map((_, index) => `awskms://alias/key-${index}?region=eu-west-1`);
  const { causes } = await scan(urls, { AWS_ENDPOINT_URL_KMS: kms.url });
  cases.forEach(([, cause], index) => match(causes[index], cause));
  deepEqual(elsewhere.seen, []);
});

test("without credentials or a server, the cause says what to set", async () => {
  const cases = [
    ["awskms://alias/k?region=eu-west-1", /no AWS credentials/],
    ["awskms://alias/k", /no region/],
    ["awskms://alias/k?region=eu-west-1&role=arn:aws:iam::1:role/r", /the option role.*`pulumi:`/],
    ["gcpkms://projects/p/locations/l/keyRings/r/cryptoKeys/k", /no Google credentials/],
    ["azurekeyvault://v.vault.azure.net/keys/k", /no Azure credentials/],
    ["hashivault://k", /set VAULT_ADDR/],
    ["otherkms://k", /does not know this kind of key/],
  ];
  const none = { AWS_ACCESS_KEY_ID: "", GOOGLE_OAUTH_ACCESS_TOKEN: "" };
  const { causes, tried } = await scan(
    cases.map(([url]) => url),
    none,
  );
  cases.forEach(([, cause], index) => match(causes[index], new RegExp(`^partial.*${cause.source}`)));
  deepEqual(tried, []);
});

test("a damaged or missing file of credentials is named, with its line, and is not shown", async () => {
  const vault = await server();
  const space = new Workspace({ broken: '{\n  "type": "service_account",\n  "private_key": made-up\n}' });
  const [broken, missing] = [space.path("broken"), space.path("missing")];
  const google = "gcpkms://projects/p/locations/l/keyRings/r/cryptoKeys/k";
  const azure = "azurekeyvault://v.vault.azure.net/keys/k";
  for (const [url, env, cause] of [
    [google, { GOOGLE_APPLICATION_CREDENTIALS: broken }, /broken: .*line 3, column 18: invalid JSON/],
    [google, { GOOGLE_CREDENTIALS: space.read("broken") }, /GOOGLE_CREDENTIALS: .*line 3, column 18/],
    [google, { GOOGLE_CREDENTIALS: "[]" }, /GOOGLE_CREDENTIALS: it holds no JSON object/],
    [azure, { AZURE_FEDERATED_TOKEN_FILE: missing }, /AZURE_FEDERATED_TOKEN_FILE: \S+missing: no such file/],
    [azure, { AZURE_CLIENT_CERTIFICATE_PATH: broken }, /broken: it holds no certificate and key/],
    ["hashivault://k", { VAULT_CACERT: broken }, /VAULT_CACERT: \S+broken: it holds no certificate/],
    [
      "awskms://alias/k?region=eu-west-1",
      { AWS_WEB_IDENTITY_TOKEN_FILE: missing, AWS_ROLE_ARN: "arn:aws:iam::1:role/r" },
      /token file \S+missing: no such file/,
    ],
  ]) {
    const none = { AWS_ACCESS_KEY_ID: "", GOOGLE_OAUTH_ACCESS_TOKEN: "" };
    const { causes, tried } = await scan([url], { ...none, VAULT_ADDR: vault.url, ...env });
    match(causes[0], cause);
    deepEqual([tried, vault.seen], [[], []]);
  }
});

test("a key's URL chooses neither the host that gets a credential, nor another call on the user's Vault", async () => {
  const [theirs, ours] = [await server(), await server()];
  const endpoints = [
    theirs.url,
    "kms.example.test",
    "https://kms.eu-west-1.amazonaws.com.example.test",
    "https://kms.eu-west-1.amazonaws.com@example.test",
    "http://kms.eu-west-1.amazonaws.com",
    "https://kms.s3.amazonaws.com",
    `${ours.url}&endpoint=${theirs.url}`,
  ];
  const urls = [
    ...endpoints.map((endpoint) => `awskms://alias/k?region=eu-west-1&endpoint=${endpoint}`),
    "awskms://alias/k?region=s3",
    "awskms:///arn:aws:kms:example.test/:1:key/k",
    "azurekeyvault://v.vault.example.test/keys/k",
    "azurekeyvault://v.vault.azure.net.example.test/keys/k",
    "azurekeyvault://example.test%2F.vault.azure.net/keys/k",
    "gcpkms://projects/../../other",
    "hashivault://../../sys/leases",
    "hashivault://k?engine=sys/mounts",
    "hashivault://k?engine=../other",
    "hashivault://k%3Fx",
  ];
  const { causes, tried } = await scan(urls, { AWS_ENDPOINT_URL_KMS: ours.url, VAULT_ADDR: ours.url });
  for (const cause of causes) match(cause, /^partial.*key cannot be used: its URL/);
  deepEqual([tried, theirs.seen, ours.seen], [[], [], []]);
});

test("an endpoint in the URL is used if it is AWS's own, or the one that the user has set", async () => {
  const kms = await server();
  const own = "vpce-0a1b-c2d3.kms.eu-west-1.vpce.amazonaws.com";
  const urls = [kms.url, own].map((endpoint) => `awskms://alias/k?region=eu-west-1&endpoint=${endpoint}`);
  const { causes, tried } = await scan(urls, { AWS_ENDPOINT_URL_KMS: kms.url });
  deepEqual([causes[0].split(" ")[0], tried], ["stale", [`${own}:443`]]);
  const byArn = await scan(["awskms:///arn:aws-cn:kms:cn-north-1:1:key/k"], { AWS_REGION: "eu-west-1" });
  deepEqual(byArn.tried, ["kms.cn-north-1.amazonaws.com.cn:443"]);
});

test("nor is the Pulumi CLI started on such a URL, to show secrets or to import", async () => {
  const theirs = await server();
  const state = cloudState(KEY, `awskms://alias/k?region=eu-west-1&endpoint=${theirs.url}`, "wrapped");
  const { space, calls, stack } = withFakePulumi(["acme/web/prod"], state);
  const { status, stderr } = await space.run(["migrate", "pulumi:", "--yes"]);
  match(stderr, /set AWS_ENDPOINT_URL_KMS/);
  deepEqual([status, calls().map(({ action }) => action), theirs.seen], [1, ["ls", "export"], []]);
  equal(stack("acme/web/prod"), state);
});

test.run();
