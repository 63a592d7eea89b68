import assemblyscript from "assemblyscript-prettier";

// The plugin prints a decorator as a comment after an extra line break. This drops the break.
const printer = assemblyscript.printers["as-estree"];
const printComment = (path, options) => {
  const printed = printer.printComment(path, options);
  return Array.isArray(printed) && String(printed.at(-1)).startsWith("@") ? printed.at(-1) : printed;
};
const plugin = { ...assemblyscript, printers: { "as-estree": { ...printer, printComment } } };

export default {
  printWidth: 110,
  overrides: [{ files: "assembly/**/*.ts", options: { plugins: [plugin] } }],
};
