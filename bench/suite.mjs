// Runs one suite for run.mjs. A suite yields rows: { work, peer, ratio, goal, lower, detail }, where
// the ratio is the peer's cost over ours, or with `lower` ours over the peer's; or { work, peer, skipped }.

const [name, short] = process.argv.slice(2);
const { default: suite } = await import(`./suites/${name}.mjs`);
for await (const row of suite({ short: short === "true" })) {
  await new Promise((resolve) => process.send(row, resolve));
}
process.disconnect();
