const LABELS = 700;
const PLOT = 360;
const ROW = 22;

const escaped = (text) => text.replaceAll("`", "").replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

/** Bars from 1× on a logarithmic axis, with a tick at each goal. */
export function chartOf(rows) {
  const powers = rows.flatMap(({ ratio, goal }) => [Math.log10(ratio), Math.log10(goal)]);
  const low = Math.floor(Math.min(0, ...powers));
  const high = Math.ceil(Math.max(1, ...powers));
  const x = (ratio) => Math.round(LABELS + (PLOT * (Math.log10(ratio) - low)) / (high - low));
  const bottom = 40 + rows.length * ROW;
  const parts = [
    `<text x="8" y="20" font-weight="bold">Times as fast as the peer. A black tick is the goal.</text>`,
  ];
  for (let power = low; power <= high; power++) {
    const at = x(10 ** power);
    parts.push(`<path d="M${at} 34V${bottom}" stroke="${power ? "#ddd" : "#888"}"/>`);
    parts.push(`<text x="${at}" y="${bottom + 16}" text-anchor="middle">${10 ** power}×</text>`);
  }
  rows.forEach(({ work, peer, ratio, goal }, index) => {
    const y = 40 + index * ROW;
    const [left, right] = [x(1), x(ratio)].sort((a, b) => a - b);
    const fill = ratio >= goal ? "#2a7ab0" : "#d9822b";
    parts.push(
      `<text x="${LABELS - 8}" y="${y + 12}" text-anchor="end">${escaped(`${work} / ${peer}`)}</text>`,
      `<rect x="${left}" y="${y}" width="${Math.max(right - left, 1)}" height="15" fill="${fill}"/>`,
      `<path d="M${x(goal)} ${y - 2}v19" stroke="#000" stroke-width="2"/>`,
      `<text x="${Math.max(right, x(goal)) + 6}" y="${y + 12}">${Number(ratio.toPrecision(2))}</text>`,
    );
  });
  const size = `width="${LABELS + PLOT + 60}" height="${bottom + 28}"`;
  const background = `<rect ${size} fill="#fff"/>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="11">\n${[background, ...parts].join("\n")}\n</svg>\n`;
}
