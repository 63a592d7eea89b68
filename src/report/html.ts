// The report as one page that loads nothing. All but the list of stacks is plain HTML.

import { printable } from "../base/printable";
import { countStrips } from "../engine/findings";
import { type Report, type StackReport, STATUSES } from "../fleet/types";
import { digest } from "../files/crypto";
import { type PageData, type PageStack, showStacks } from "./page/script";
import { STYLE } from "./page/style";
import { RISKS } from "./risks";
import { explain, type Group, notFixed, provenance, sum, summarize, type Summary } from "./summary";
import { counted, number, someOf } from "./words";

/** Markup, as opposed to text that has yet to be escaped. */
class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | Content[];

function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((all, part, index) => all + render(contents[index - 1] ?? "") + part));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join("");
  return content === false
    ? ""
    : printable(String(content)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function formatHtml(report: Report): string {
  const summary = summarize(report);
  const scan = report.command === "scan";
  const title = scan ? "Stale defaults: change review" : "Stale defaults: what was migrated";
  const script = `(${showStacks.toString()})(JSON.parse(document.getElementById("data").textContent))`;
  const scriptHash = digest("sha256", [Buffer.from(script)]).toString("base64");
  const data = JSON.stringify(pageData(report)).replaceAll("<", "\\u003c");
  // prettier-ignore
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
<main>
<h1>${title}</h1>
<p class="muted">${provenance(report)}${report.runs ? `. Run: ${report.runs.join(", ")}` : ""}</p>
${totals(report, summary)}
<h2>Risks</h2>
${risks(summary)}
${chart(scan ? "To strip" : "Stripped", summary.strips, "strip")}
${chart("Kept", summary.kept, "keep")}
${summary.gaps.length > 0 && html`<h2>Not judged, and left as it is</h2><ul>${summary.gaps.map((gap) => html`<li>${prose(gap)}</li>`)}</ul>`}
<h2 id="stacks">Stacks</h2>
<div class="controls">
<input id="search" type="search" aria-label="Search the stacks" placeholder="Search by stack, resource type, attribute, URN or error">
<select id="status" aria-label="Status"><option value="">Any status</option><option value="risk">With a risk</option>${summary.statuses.map(([status]) => html`<option>${status}</option>`)}</select>
</div>
<p id="count" class="muted" aria-live="polite"></p>
<noscript>The list of stacks needs JavaScript.</noscript>
<div id="list"></div>
<button id="more" hidden>Show more</button>
<p class="muted">${prose(notFixed(report))}</p>
</main>
<script id="data" type="application/json">${new Markup(data)}</script>
<script>${new Markup(script)}</script>
</html>
`.source;
}

/** Our own sentences mark commands with backticks. */
function prose(text: string): Content {
  return text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

function totals(report: Report, summary: Summary): Markup {
  const tiles: [label: string, count: number, kind?: string][] = [
    ["stacks", report.stacks.length],
    ["resources", summary.resources],
    [
      report.command === "scan" ? "defaults to strip" : "defaults stripped",
      sum(summary.strips, ({ count }) => count),
    ],
    ...summary.statuses.map(([status, count]): [string, number, string] => [status, count, status]),
  ];
  if (report.remaining) tiles.push(["not reached", report.remaining, "skipped"]);
  // prettier-ignore
  return html`<ul class="totals">${tiles.map(([label, count, kind = ""]) => html`<li><b class="${kind}">${number(count)}</b> ${label}</li>`)}</ul>`;
}

// prettier-ignore
function risks(summary: Summary): Content {
  if (summary.risks.length === 0) return html`<p>The schemas show no replacement, set rearrangement or ignored path.</p>`;
  return summary.risks.map(({ risk, groups }) => html`<section class="risk ${risk.severe && "severe"}">
<h3>${risk.title}</h3>
<ul>${groups.map((group) => html`<li>${filter(group)} <code>${group.sample.type}</code> <span class="muted">${number(group.count)} in ${someOf(group.stacks, 2)}</span></li>`)}</ul>
<p>${prose(risk.advice)}</p>
</section>`);
}

/** Bars by resource type and attribute, with the types that have most first. */
// prettier-ignore
function chart(title: string, groups: readonly Group[], kind: string): Content {
  if (groups.length === 0) return false;
  const byType = new Map<string, Group[]>();
  for (const group of groups) byType.set(group.sample.type, [...(byType.get(group.sample.type) ?? []), group]);
  const total = (each: readonly Group[]): number => sum(each, ({ count }) => count);
  const longest = groups.reduce((most, { count }) => Math.max(most, count), 0);
  const row = (group: Group): Markup => html`<tr>
<th scope="row">${filter(group)}</th>
<td class="bar"><span class="${kind}" style="width:${((group.count / longest) * 100).toFixed(1)}%"></span></td>
<td class="count">${number(group.count)} <span class="muted">in ${counted(group.stacks.length, "stack")}</span></td>
<td class="muted">${explain(group.sample)}</td>
</tr>`;
  const types = [...byType].sort(([, a], [, b]) => total(b) - total(a));
  return html`<h2>${title}</h2><table class="chart">${types.map(([type, each]) => html`<tbody>
<tr><th colspan="4" scope="rowgroup"><code>${type}</code></th></tr>
${each.sort((a, b) => b.count - a.count).map(row)}
</tbody>`)}</table>`;
}

function filter({ sample }: Group): Markup {
  // prettier-ignore
  return html`<a href="#stacks" data-search="${sample.type} ${sample.attribute}">${sample.attribute}</a>`;
}

/** Findings repeat, so what they say stands once, and each stack refers to it. */
function pageData({ stacks, command }: Report): PageData {
  const kinds = new Map<string, number>();
  const describe = (stack: StackReport): PageStack => {
    let risk = 0;
    const findings = stack.findings.map((finding): PageStack["findings"][number] => {
      const applying = RISKS.filter((each) => each.applies(finding));
      for (const { severe } of applying) risk = Math.max(risk, severe ? 2 : 1);
      const says = [`${finding.verdict}: ${explain(finding)}`, ...applying.map(({ label }) => label)].join(
        "; ",
      );
      const kind = JSON.stringify([`${finding.type} ${finding.attribute}`, says].map(printable));
      if (!kinds.has(kind)) kinds.set(kind, kinds.size);
      return [printable(finding.urn), printable(finding.path), kinds.get(kind) ?? 0];
    });
    const strips = countStrips(stack.findings);
    const remarks = [
      ...stack.warnings,
      ...stack.notes,
      stack.sealedBlocks > 0 && `${counted(stack.sealedBlocks, "encrypted block")} could not be opened`,
      stack.uncovered.length > 0 && `No schema covers ${stack.uncovered.join(", ")}`,
      stack.backup !== undefined && `Backup: ${stack.backup}`,
    ];
    const counts = `${number(strips)} ${command === "scan" ? "to strip" : "stripped"}, ${counted(stack.resources, "resource")}`;
    return {
      source: printable(stack.source),
      status: stack.status,
      summary: printable(stack.error ?? counts),
      remarks: remarks.filter((remark) => remark !== false).map(printable),
      risk,
      findings,
    };
  };
  const rank = ({ status }: PageStack): number => STATUSES.findIndex((each) => each === status);
  const described = stacks.map(describe).sort((a, b) => rank(a) - rank(b) || b.risk - a.risk);
  return { stacks: described, kinds: [...kinds.keys()].map((kind) => JSON.parse(kind) as [string, string]) };
}
