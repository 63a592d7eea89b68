// The build's last step, after `asc` and `tsc`.

import { readFileSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { platform: "node", format: "cjs", target: "node20", logLevel: "warning" };

// The core as a module, which a provider's own bundler can take along.
await build({
  ...common,
  stdin: { contents: 'export { default } from "./destale.wasm";', resolveDir: "dist/wasm" },
  bundle: true,
  loader: { ".wasm": "binary" },
  outfile: "dist/wasm/binary.js",
});

// Finding and loading a scan's modules one by one takes longer than the scan. So the command and its
// threads are one file each, with the two small packages that every run needs.
const INCLUDED = ["commander", "@assemblyscript/loader"];
await build({
  ...common,
  entryPoints: { main: "src/cli/main.ts", thread: "src/fleet/threads/worker.ts" },
  outdir: "dist/cli",
  bundle: true,
  minifyWhitespace: true,
  minifySyntax: true,
  external: Object.keys(dependencies).filter((name) => !INCLUDED.includes(name)),
  supported: { "dynamic-import": false },
  banner: {
    js: `/*! Includes @assemblyscript/loader (Apache-2.0), and commander:\n${readFileSync("node_modules/commander/LICENSE", "utf8")}*/`,
  },
  plugins: [
    {
      name: "core",
      setup: ({ onResolve }) =>
        onResolve({ filter: /^\.\/binary$/ }, () => ({ path: "../wasm/binary.js", external: true })),
    },
  ],
});
