// Runs one suite for run.mjs. A suite yields rows: { work, peer, ratio, goal, lower, detail }, where
// the ratio is the peer's cost over ours, or with `lower` ours over the peer's; or { work, peer, skipped }.

const [name, short, scale] = process.argv.slice(2);
const { default: suite } = await import(`./suites/${name}.mjs`);
const scaled = (size) => Math.max(2, Math.round(size * scale));
for await (const row of suite({ short: short === "true", scaled })) {
  await new Promise((resolve) => process.send(row, resolve));
}
process.disconnect();
