export interface PageStack {
  source: string;
  status: string;
  summary: string;
  remarks: string[];
  /** 0 for none, 2 for a severe one. */
  risk: number;
  findings: [urn: string, path: string, kind: number][];
}

export interface PageData {
  stacks: PageStack[];
  kinds: [typeAndAttribute: string, verdict: string][];
}

/** Runs in the browser, from its source text: it can use nothing outside itself. */
export function showStacks({ stacks, kinds }: PageData): void {
  const ROWS = 100;
  const byId = (id: string) => document.getElementById(id) as HTMLInputElement;
  const [search, status, list, more] = [byId("search"), byId("status"), byId("list"), byId("more")];
  const texts = stacks.map(({ source, summary, remarks, findings }) => {
    const words = new Set(findings.flatMap(([urn, path, kind]) => [urn, path, ...(kinds[kind] ?? [])]));
    return [source, summary, ...remarks, ...words].join("\n").toLowerCase();
  });
  let matches: PageStack[] = [];

  function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
    const made = Object.assign(document.createElement(tag), { className });
    for (const child of children) made.append(child);
    return made;
  }

  function row(stack: PageStack): HTMLElement {
    const head = element(
      "summary",
      "",
      element("b", stack.status, stack.status),
      element("code", "", stack.source),
    );
    if (stack.risk > 0) head.append(element("span", stack.risk > 1 ? "tag failed" : "tag stale", "risk"));
    head.append(element("span", "muted", stack.summary));
    const details = element("details", "", head);
    // Only the stacks that are opened get their findings laid out.
    details.addEventListener("toggle", () => details.append(body(stack)), { once: true });
    return details;
  }

  function body({ remarks, findings }: PageStack): HTMLElement {
    const content = element("div", "findings", ...remarks.map((remark) => element("p", "", remark)));
    findings.forEach(([urn, path, kind], index) => {
      if (urn !== findings[index - 1]?.[0]) content.append(element("code", "urn", urn));
      content.append(element("div", "finding", element("b", "", path), " ", kinds[kind]?.[1] ?? ""));
    });
    if (!content.hasChildNodes()) content.append("Nothing more to show.");
    return content;
  }

  function showMore(): void {
    list.append(...matches.slice(list.childElementCount, list.childElementCount + ROWS).map(row));
    more.hidden = list.childElementCount === matches.length;
  }

  function update(): void {
    const words = (search.value.toLowerCase().match(/"[^"]*"|\S+/g) ?? []).map((word) =>
      word.replace(/^"|"$/g, ""),
    );
    matches = stacks.filter(
      (stack, index) =>
        (status.value === "risk" ? stack.risk > 0 : ["", stack.status].includes(status.value)) &&
        words.every((word) => texts[index]?.includes(word)),
    );
    byId("count").textContent =
      `${matches.length.toLocaleString("en")} of ${stacks.length.toLocaleString("en")}`;
    list.replaceChildren();
    showMore();
  }

  search.addEventListener("input", update);
  status.addEventListener("input", update);
  more.addEventListener("click", showMore);
  document.addEventListener("click", ({ target }) => {
    const wanted = (target as HTMLElement).dataset.search;
    if (wanted === undefined) return;
    [search.value, status.value] = [`"${wanted}"`, ""];
    update();
  });
  update();
}
