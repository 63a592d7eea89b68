export const STYLE = `
:root { color-scheme: light dark; --text: #1f2328; --muted: #59636e; --line: #d8dee4; --panel: #f6f8fa;
  --red: #c21f2b; --amber: #8f5e00; --green: #1a7f37; --blue: #0b62c9; --page: #fff }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --muted: #9aa4af; --line: #30363d; --panel: #161b22;
    --red: #ff7b72; --amber: #e3b341; --green: #56d364; --blue: #6cb6ff; --page: #0d1117 }
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1120px; margin: auto; padding: 32px 20px; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 26px }
h2 { margin: 36px 0 12px; font-size: 19px }
h3 { margin: 0; font-size: 15px }
p, ul { margin: 6px 0 }
a { color: var(--blue) }
code { font: 13px ui-monospace, monospace }
.muted { color: var(--muted) }
.failed { color: var(--red) }
.skipped, .partial, .stale { color: var(--amber) }
.migrated, .clean { color: var(--green) }
.totals { display: flex; flex-wrap: wrap; gap: 10px; margin-top: 20px; padding: 0; list-style: none }
.totals li { flex: 1 0 110px; white-space: nowrap; padding: 10px 14px; border: 1px solid var(--line); border-radius: 8px; color: var(--muted) }
.totals b { display: block; font-size: 24px }
.totals b[class=""] { color: var(--text) }
.risk { margin: 10px 0; padding: 12px 16px; border-left: 4px solid var(--amber); background: var(--panel) }
.risk.severe { border-color: var(--red) }
.risk.severe h3 { color: var(--red) }
.chart { width: 100%; border-collapse: collapse }
.chart tbody { border-top: 1px solid var(--line) }
.chart th, .chart td { padding: 3px 12px 3px 0; text-align: left; font-weight: normal }
.chart th[colspan] { padding-top: 8px }
.chart th[scope=row] { width: 26%; padding-left: 16px }
.bar { width: 22% }
.bar span { display: block; min-width: 2px; height: 14px; border-radius: 2px; print-color-adjust: exact }
.bar .strip { background: var(--blue) }
.bar .keep { background: var(--muted) }
.count { width: 19%; font-variant-numeric: tabular-nums }
.controls { display: flex; gap: 8px }
input, select, button { padding: 7px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--panel);
  color: inherit; font: inherit }
input { flex: 1; min-width: 0 }
button { margin: 12px 0; cursor: pointer }
#list { margin-bottom: 12px }
details { border-top: 1px solid var(--line) }
summary { padding: 6px 0; cursor: pointer }
summary > * { margin-right: 12px }
summary b { display: inline-block; width: 76px; margin: 0 0 0 4px }
.tag { padding: 0 7px; border: 1px solid; border-radius: 10px; font-size: 12px }
.findings { margin-bottom: 10px; padding: 8px 16px; background: var(--panel) }
.urn { display: block; margin-top: 6px }
.finding { padding-left: 16px; color: var(--muted) }
.finding b { color: var(--text) }
@media (max-width: 640px) {
  .chart tr { display: flex; flex-wrap: wrap; align-items: center }
  .chart th[scope=row], .chart td:last-child { width: 100%; padding-left: 16px }
  .bar { width: 45%; margin-left: 16px }
  .count { width: auto }
}
`;
