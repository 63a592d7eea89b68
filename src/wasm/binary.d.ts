// The build writes destale.wasm into a module of this name, so that a bundler takes the core along.

declare const binary: Uint8Array<ArrayBuffer>;
export default binary;
