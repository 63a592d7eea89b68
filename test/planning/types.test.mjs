import { deepEqual, ok } from "node:assert/strict";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { test } from "uvu";

const FILE = fileURLToPath(new URL("typed.mts", import.meta.url));

test("the compiler infers a resource's types, and refuses each mistake for its own reason", () => {
  const program = ts.createProgram([FILE], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    types: ["node"],
    lib: ["lib.es2023.d.ts"],
    module: ts.ModuleKind.Node16,
  });
  const source = program.getSourceFile(FILE);
  let errors = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
    (each) => ({
      at: each.start,
      line: source.getLineAndCharacterOfPosition(each.start).line + 1,
      text: ts.flattenDiagnosticMessageText(each.messageText, "\n"),
    }),
  );

  let refusals = 0;
  (function visit(node) {
    const expected = /^\s*\/\/ error: (.*)/.exec(node.getFullText(source))?.[1];
    if (!expected) return ts.forEachChild(node, visit);
    const own = errors.filter(({ at }) => at >= node.pos && at < node.end);
    ok(
      own.some(({ text }) => text.includes(expected)),
      `${node.getText(source)} gave ${JSON.stringify(own)}`,
    );
    errors = errors.filter((each) => !own.includes(each));
    refusals++;
  })(source);
  ok(errors.length === 0, errors.map(({ line, text }) => `line ${line}: ${text}`).join("\n"));
  deepEqual(refusals, source.text.match(/^\s*\/\/ error: /gm).length);
});

test.run();
