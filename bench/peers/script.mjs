// node script.mjs scan|migrate BACKEND STALE_KEYS: the script that one would write for a backend on disk.
// It takes no lock, keeps no log and leaves `.attrs` as they are. It prints how many resources were stale.

import fs from "node:fs";
import { dirname, join } from "node:path";
import { stripResources } from "./plain-strip.mjs";

const [command, backend, staleKeys] = process.argv.slice(2);
const rules = JSON.parse(fs.readFileSync(staleKeys, "utf8"));
const [stacks, backups] = ["stacks", "backups"].map((name) => join(backend, ".pulumi", name));
const passphrase = process.env.PULUMI_CONFIG_PASSPHRASE;
const crypto = passphrase && (await import("node:crypto"));
let zlib;

/** Opens the inputs that are sealed whole, since one may hide a stale default. */
function openSecrets({ secrets_providers, resources }) {
  let key;
  const sealed = resources.flatMap(({ inputs = {} }) =>
    Object.values(inputs).filter((input) => input?.ciphertext),
  );
  for (const { ciphertext } of sealed) {
    const salt = Buffer.from(secrets_providers.state.salt.split(":")[1], "base64");
    key ??= crypto.pbkdf2Sync(passphrase, salt, 1_000_000, 32, "sha256");
    const [, nonce, text] = ciphertext.split(":").map((part) => Buffer.from(part, "base64"));
    const decipher = crypto.createDecipheriv("aes-256-gcm", key, nonce).setAuthTag(text.subarray(-16));
    JSON.parse(decipher.update(text.subarray(0, -16)) + decipher.final());
  }
}

let stale = 0;
for (const project of fs.readdirSync(stacks)) {
  for (const name of fs.readdirSync(join(stacks, project))) {
    const gzipped = name.endsWith(".json.gz");
    if (!gzipped && !name.endsWith(".json")) continue;
    if (gzipped) zlib ??= await import("node:zlib");
    const path = join(stacks, project, name);
    const saved = fs.readFileSync(path);
    const state = JSON.parse(gzipped ? zlib.gunzipSync(saved) : saved);
    if (passphrase) openSecrets(state.checkpoint.latest);
    const count = stripResources(state.checkpoint.latest.resources, rules);
    stale += count;
    if (command === "scan" || count === 0) continue;

    const backup = join(backups, project, name);
    fs.mkdirSync(dirname(backup), { recursive: true });
    fs.writeFileSync(backup, saved, { flush: true });
    const text = JSON.stringify(state);
    fs.writeFileSync(`${path}.tmp`, Buffer.from(gzipped ? zlib.gzipSync(text) : text), { flush: true });
    fs.renameSync(`${path}.tmp`, path);
  }
}
console.log(stale);
