import { deepEqual, equal, match, ok } from "node:assert/strict";
import { execSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { test } from "uvu";
import {
  CACHE_TYPE,
  checkpoint,
  defaults,
  exported,
  resource,
  stackNames,
  Workspace,
} from "../../support/stacks.mjs";
import { isolate } from "../support/sandbox.mjs";

const INSTALL = "{ apt-get update && apt-get install -y --no-install-recommends chromium; } >&2";
const CHROMIUM = execSync(`command -v chromium || { ${INSTALL} && command -v chromium; }`, {
  encoding: "utf8",
}).trim();
isolate();

const HOSTILE = `</script><img src=x onerror="document.title='run'">`;

test("the page for 2,000 stacks loads nothing, puts risks first, and can be searched", async () => {
  const space = Workspace.withBackend(stackNames(1997));
  space.deploy("pay/prod", checkpoint("pay/prod", defaults({ zone: "a" })));
  space.deploy("pay/broken", "{");
  space.deploy("pay/odd", exported([resource(defaults({ [HOSTILE]: 1 }), { urn: HOSTILE })]));
  await space.run(["scan", "state", "--html", "review.html"]);

  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const page = await browser.newPage();
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page
      .on("pageerror", (error) => errors.push(error))
      .on("console", (message) => errors.push(message.text()));
    const url = pathToFileURL(space.path("review.html")).href;
    await page.goto(url);
    const texts = (selector) => page.locator(selector).allInnerTexts();
    const listed = () => texts("#list summary code");

    match(
      (await texts(".totals")).join().replace(/\s+/g, " "),
      /2,000 stacks .* 1,999 defaults to strip 1 failed 1,999 stale/,
    );
    deepEqual(await texts("h2"), ["Risks", "To strip", "Stacks"]);
    match((await texts(".risk.severe"))[0], /replaces these resources[^]*zone[^]*pay\/prod/);
    const [most, least] = await page
      .locator(".bar span")
      .evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
    ok(most > 100 && least > 0 && least < 5);

    // It stays quick because it lays out only a hundred stacks at a time.
    deepEqual(
      [(await listed()).length, (await listed()).slice(0, 2)],
      [100, ["state#pay/broken", "state#pay/prod"]],
    );
    await page.click("#more");
    equal((await listed()).length, 200);
    await page.fill("#search", "S1234 strategy");
    deepEqual([await listed(), await texts("#count")], [["state#p2/s1234"], ["1 of 2,000"]]);
    await page.click(".risk a");
    deepEqual(
      [await listed(), await page.inputValue("#search")],
      [["state#pay/prod"], `"${CACHE_TYPE} zone"`],
    );
    await page.fill("#search", "");
    await page.selectOption("#status", "failed");
    deepEqual(await listed(), ["state#pay/broken"]);

    await page.selectOption("#status", "");
    await page.fill("#search", "onerror");
    await page.click("#list summary");
    equal(await page.innerText(".urn"), HOSTILE);
    await page.setViewportSize({ width: 380, height: 800 });
    equal(await page.evaluate("document.documentElement.scrollWidth"), 380);
    deepEqual([await page.locator("img").count(), requests, errors], [0, [url], []]);
  } finally {
    await browser.close();
  }
});

test.run();
