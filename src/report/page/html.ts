// The report as one page that loads nothing. All but the list of stacks is plain HTML.

import { digest } from "../../files/crypto";
import { isReady } from "../../judge/answer";
import { type Answer, ANSWERS, CODES } from "../../judge/codes";
import { detailOf, explain, type Group, largest, type ReportNotice, subjectOf, totalOf } from "../groups";
import * as say from "../sentences";
import type { Summary } from "../summary";
import type { ProviderVersions } from "../versions";
import { counted, number } from "../words";
import { dataParts } from "./data";
import { type Content, html, Markup, partsOf, prose } from "./markup";
import { showStacks } from "./script";
import { STYLESHEET } from "./stylesheet";

const MOST = { concerns: 100, findings: 300, providers: 50, versions: 12 };

const LABELS: Record<Answer, string> = {
  "may-be-replaced": "May be replaced",
  "needs-change": "Needs a change",
  unjudged: "Not judged",
  "needs-migrate": "Needs a migration",
  ready: "Ready",
  unaffected: "Unaffected",
};

const MEANINGS: Record<Answer, string> = {
  "may-be-replaced": "The upgrade may destroy and recreate resources",
  "needs-change": "The program must be edited first",
  unjudged: "Something could not be checked",
  "needs-migrate": "A migration of the state is all that it takes",
  ready: "All was examined, and nothing is in the way",
  unaffected: "Nothing in it is left to upgrade",
};

const PURPOSES: Record<string, string> = {
  scan: "Provider upgrade: change review",
  migrate: "Provider upgrade: record of a migration",
  rehearse: "Provider upgrade: rehearsal",
};

export function* htmlParts(summary: Summary, hints: say.Hints): Generator<string> {
  const data = 'JSON.parse(document.getElementById("data").textContent)';
  const script = `(${showStacks.toString()})(${data}, ${JSON.stringify(LABELS)}, ${partsOf.toString()})`;
  yield page(summary, hints, digest("sha256", [Buffer.from(script)]).toString("base64")).source;
  yield '<script id="data" type="application/json">';
  yield* dataParts(summary.report);
  yield `</script>\n<script>${script}</script>\n</html>\n`;
}

// prettier-ignore
function page(summary: Summary, hints: say.Hints, scriptHash: string): Markup {
  const { report } = summary;
  const { answer, text } = say.headline(summary);
  const purpose = PURPOSES[report.command];
  const facts: [string, string][] = [
    ["Scope", `${say.sizeOf(summary)}: ${say.statusCounts(summary)}`],
    ["Schemas", say.schemasUsed(report)],
    ...say.evidence(report),
  ];
  const sections = sectionsOf(summary, hints).filter(([, content]) => content !== false);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>${purpose}</title>
<style>${new Markup(STYLESHEET)}</style>
<main>
<p class="purpose">${purpose}</p>
<h1 class="${answer}">${prose(text)}</h1>
${summary.stacks > 1 && answers(summary)}
<dl class="facts">${facts.map(([label, value]) => html`<dt>${label}</dt><dd>${prose(value)}</dd>`)}</dl>
${summary.bundlesBehind.map((note) => html`<p class="notice unjudged">${prose(note)}</p>`)}
<nav>${sections.map(([title], index) => html`<a href="#section-${index}">${title}</a>`)}<a href="#stacks">Stacks</a></nav>
${sections.map(([title, content], index) => html`<h2 id="section-${index}">${title}</h2>\n${content}\n`)}
<h2 id="stacks">Stacks</h2>
<div class="controls">
<input id="search" type="search" aria-label="Search the stacks" placeholder="Search by stack, version, type, attribute, URN or error">
<select id="filter" aria-label="Answer or status"><option value="">All stacks</option>
<optgroup label="Answer">${ANSWERS.map((each) => html`<option value="${each}">${LABELS[each]}</option>`)}</optgroup>
<optgroup label="Status">${[...summary.statuses.keys()].map((status) => html`<option>${status}</option>`)}</optgroup></select>
</div>
<p id="count" class="muted" aria-live="polite"></p>
<noscript>The list of stacks needs JavaScript.</noscript>
<div id="list"></div>
<button id="more" hidden>Show more</button>
<p class="muted">This page rests on the stored states, and quotes no value from them. It does not see the programs or the cloud, so read <code>pulumi preview</code> before you deploy.</p>
</main>
`;
}

/** A section with nothing to say has `false` for its content. */
// prettier-ignore
function sectionsOf(summary: Summary, hints: say.Hints): [title: string, content: Content][] {
  const { strips, kept } = summary;
  const steps = say.nextSteps(summary, hints).map(({ text, command }) => html`<li>${prose(text)}${command && html`<pre>${command}</pre>`}</li>`);
  return [
    ["Next", steps.length > 0 && html`<ol class="next">${steps}</ol>`],
    ...say.chaptersOf(summary).map(({ title, lead, notices }): [string, Content] => [title, html`${lead.map((sentence) => html`<p>${sentence}</p>`)}${notices.map((each) => notice(each, summary))}`]),
    ["Versions in use", versionChart(summary.providers)],
    [`${say.stripsTitle(summary)}: ${number(totalOf(strips))}`, findingChart("strips", strips, "needs-migrate")],
    [`Kept: ${number(totalOf(kept))}`, findingChart("kept", kept, "plain")],
  ];
}

// prettier-ignore
function answers({ answers }: Summary): Markup {
  const present = ANSWERS.filter((answer) => answers[answer].count > 0);
  return html`<div class="shares" aria-hidden="true">${present.map((answer) => html`<span class="${answer}" style="flex-grow:${answers[answer].count}"></span>`)}</div>
<div class="answers">${ANSWERS.map((answer) => html`<a href="#stacks" data-answer="${answer}" class="${present.includes(answer) ? answer : "plain"}"><b>${number(answers[answer].count)}</b> <strong>${LABELS[answer]}</strong> <small>${MEANINGS[answer]}</small></a>`)}</div>`;
}

// prettier-ignore
function notice({ code, advice, groups }: ReportNotice, summary: Summary): Markup {
  const { answer, title } = CODES[code];
  const shown = largest(groups, MOST.concerns);
  const holdsBack = !isReady(answer);
  const item = (group: Group): Markup => {
    const { cause } = group;
    const detail = detailOf(group);
    return html`<li>${subjectOf(cause) !== "" && link(subjectOf(cause), html`<code>${cause.type} <b>${cause.attribute}</b></code>`)}${detail && html`<div>${prose(detail)}</div>`}<div class="where">${say.whereabouts(group, summary) || "this stack"}</div></li>`;
  };
  return html`<section class="notice ${holdsBack ? answer : "plain"}">
<h3>${title} <span class="pill">${holdsBack ? LABELS[answer] : "Good to know"}</span></h3>
<ul>${shown.map(item)}</ul>
${more(groups.length - shown.length)}
${advice && html`<p class="advice">${prose(advice)}</p>`}
</section>`;
}

interface Bar {
  label: Content;
  size: number;
  tone: string;
  figures: Content;
  remark: Content;
}

/** Bars to one scale, under headings. */
// prettier-ignore
function chart(id: string, parts: readonly (readonly [heading: Content, bars: Bar[]])[]): Markup {
  const longest = parts.flatMap(([, bars]) => bars).reduce((most, { size }) => Math.max(most, size), 1);
  const row = ({ label, size, tone, figures, remark }: Bar): Markup => html`<tr>
<th scope="row">${label}</th>
<td class="bar"><span class="${tone}" style="width:${((size / longest) * 100).toFixed(1)}%"></span></td>
<td class="count">${figures}</td>
<td class="muted">${remark}</td>
</tr>`;
  return html`<table class="chart" id="${id}">${parts.map(([heading, bars]) => html`<tbody><tr><th colspan="4" scope="rowgroup">${heading}</th></tr>${bars.map(row)}</tbody>`)}</table>`;
}

// prettier-ignore
function versionChart(providers: readonly ProviderVersions[]): Content {
  const parts = providers.slice(0, MOST.providers).map(({ name, target, versions, majors, left }) => {
    const exact = versions.length <= MOST.versions;
    const bars = (exact ? versions : majors).map(({ version, stacks, resources, outdated }): Bar => ({
      label: version === null ? "not recorded" : exact ? link(`${name}@${version}`, version) : version,
      size: stacks.count,
      tone: outdated ? "outdated" : target && version ? "ready" : "plain",
      figures: html`${counted(stacks.count, "stack")}<span class="muted">, ${counted(resources, "resource")}</span>`,
      remark: outdated && "left to upgrade",
    }));
    const standing = target ? `judged for ${target}, with ${counted(left.count, "stack")} left to upgrade` : "no target version";
    return [html`<b>${name}</b> <span class="muted">${standing}</span>`, bars] as const;
  });
  return parts.length > 0 && html`${chart("versions", parts)}${more(providers.length - parts.length)}`;
}

/** By resource type and attribute, with the types that have most first. */
// prettier-ignore
function findingChart(id: string, groups: readonly Group[], tone: string): Content {
  const shown = largest(groups, MOST.findings);
  const byType = new Map<string, Group[]>(shown.map(({ cause }) => [cause.type, []]));
  for (const group of shown.toSorted((a, b) => b.count - a.count)) byType.get(group.cause.type)?.push(group);
  const bar = ({ cause, count, stacks }: Group): Bar => ({
    label: link(subjectOf(cause), cause.attribute),
    size: count,
    tone,
    figures: html`${number(count)} <span class="muted">in ${counted(stacks.count, "stack")}</span>`,
    remark: explain(cause),
  });
  const parts = [...byType].sort(([, a], [, b]) => totalOf(b) - totalOf(a)).map(([type, each]) => [html`<code>${type}</code>`, each.map(bar)] as const);
  return groups.length > 0 && html`${chart(id, parts)}${more(groups.length - shown.length)}`;
}

/** A link to the stacks that have this name in them. */
function link(name: string, content: Content): Markup {
  // prettier-ignore
  return html`<a href="#stacks" data-search="${name}">${content}</a>`;
}

function more(count: number): Content {
  // prettier-ignore
  return count > 0 && html`<p class="muted">${number(count)} more are in the JSON report.</p>`;
}
