// A fleet can have millions of findings, at some 300 bytes each as objects or as JSON, and about 5 when
// packed. A packed report looks like any other, but makes its findings and hazards anew on each read.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { editedTypes, rememberEditedTypes } from "./edits";
import type { StackReport } from "./types";
import { collectSooner } from "./v8-flags";

const LISTS = ["findings", "hazards"] as const;

/** Up to this many items, a report goes into a message or a log as it is. */
const SHORT = 64;
/** So many items are held as objects, which spares an ordinary run the packing. */
const HELD_ITEMS = 150_000;

interface Item {
  urn: string;
  path: string;
}

interface Packed {
  findings: string;
  hazards?: string;
  editedTypes: string[];
  items: number;
}

/** A report as plain data. With `packed`, its lists are left empty. */
export type StoredReport = StackReport & { packed?: Packed };

const packedReports = new WeakMap<StackReport, Packed>();
/** A list that was unpacked is often passed on unchanged. */
const packedLists = new WeakMap<readonly Item[], string>();
let runItems = 0;

/** Call it on each report that stays for the rest of the run. */
export function held<T extends StackReport>(report: T): T {
  const packed = packedReports.get(report);
  const items = packed?.items ?? itemsIn(report);
  const wasSmall = runItems <= HELD_ITEMS;
  if ((runItems += items) <= HELD_ITEMS) return report;
  // From here on, each list that is unpacked is soon garbage.
  if (wasSmall) collectSooner();
  return packed || items === 0 ? report : fromStored(pack(report));
}

/** Packs a long report at once. */
export function compacted(report: StackReport): StackReport {
  return fromStored(toStored(report));
}

export function toStored<T extends StackReport>(report: T): T & StoredReport {
  return packedReports.has(report) || itemsIn(report) > SHORT ? pack(report) : report;
}

export function fromStored<T extends StackReport>(stored: T & StoredReport): T {
  const { packed } = stored;
  if (!packed) return stored;
  const report = { ...stored };
  delete report.packed;
  for (const list of LISTS) {
    const text = packed[list];
    if (text !== undefined)
      Object.defineProperty(report, list, { get: () => unpackList(text), enumerable: true });
  }
  packedReports.set(report, packed);
  rememberEditedTypes(report, packed.editedTypes);
  return report;
}

/** A copy with some fields set. Spreading a packed report would unpack it. */
export function withFields(report: StackReport, fields: Partial<StackReport>): StackReport {
  return fromStored({ ...(packedReports.has(report) ? pack(report) : report), ...fields });
}

function itemsIn({ findings, hazards }: StackReport): number {
  return findings.length + (hazards?.length ?? 0);
}

function pack<T extends StackReport>(report: T): T & StoredReport {
  const packed = packedReports.get(report) ?? {
    findings: packList(report.findings),
    hazards: report.hazards && packList(report.hazards),
    editedTypes: editedTypes(report),
    items: itemsIn(report),
  };
  const isList = (key: string): boolean =>
    key === "findings" || (key === "hazards" && packed.hazards !== undefined);
  const fields = Object.keys(report).map((key) => [key, isList(key) ? [] : report[key as keyof T]]);
  return { ...(Object.fromEntries(fields) as T), packed };
}

/** Items differ in little but their URNs, so a row is the index of the rest, and a bit for "the next URN". */
function packList(items: readonly Item[]): string {
  const known = packedLists.get(items);
  if (known !== undefined) return known;
  const urns: string[] = [];
  const samples: Item[] = [];
  const rows: number[] = [];
  const samplesByPath = new Map<string, number[]>();
  for (const item of items) {
    const isNewUrn = item.urn !== urns.at(-1);
    if (isNewUrn) urns.push(item.urn);
    const candidates = samplesByPath.get(item.path) ?? [];
    let sample = candidates.find((index) => differsOnlyInUrn(samples[index] ?? item, item));
    if (sample === undefined) {
      sample = samples.push({ ...item, urn: "" }) - 1;
      samplesByPath.set(item.path, candidates.concat(sample));
    }
    rows.push(sample * 2 + Number(isNewUrn));
  }
  return deflateRawSync(JSON.stringify([urns, samples, rows]), { level: 1 }).toString("base64");
}

function unpackList(text: string): Item[] {
  const json = inflateRawSync(Buffer.from(text, "base64")).toString();
  const [urns, samples, rows] = JSON.parse(json) as [string[], Item[], number[]];
  let urn = -1;
  const items = rows.map((row) => {
    const item = { ...samples[row >> 1] } as Item;
    item.urn = urns[(urn += row & 1)] ?? "";
    return item;
  });
  packedLists.set(items, text);
  return items;
}

function differsOnlyInUrn(sample: Item, item: Item): boolean {
  for (const key in sample) if (!(key in item)) return false;
  for (const key in item) {
    const [a, b]: unknown[] = [sample[key as keyof Item], item[key as keyof Item]];
    if (a !== b && key !== "urn" && (typeof a !== "object" || JSON.stringify(a) !== JSON.stringify(b)))
      return false;
  }
  return true;
}
