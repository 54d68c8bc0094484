// The first page of a suite: its verdicts, grouped by the field that differs first.

import { element } from "./dom.js";
import { headlineOf, makeBar, notesOf, reportOf, verdictBadge } from "./heading.js";
import { counted } from "./numbers.js";

/**
 * The largest group comes first, and the matches last. Within one, the earliest difference does.
 * @param {TraceData[]} traces
 */
function grouped(traces) {
  /** @type {Map<string, TraceData[]>} */
  const groups = new Map();
  const onset = (/** @type {TraceData} */ trace) =>
    trace.violations?.[0]?.frame ?? trace.first?.frame ?? 0;
  for (const trace of [...traces].sort((a, b) => onset(a) - onset(b) || a.place - b.place)) {
    const name = `${trace.first?.field && !trace.violations?.length ? "." : ""}${trace.group}`; // a field may be called "match"
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(trace);
  }

  const weight = (/** @type {TraceData[]} */ group) => (group[0].code ? group.length : 0);
  return [...groups.values()].sort((a, b) => weight(b) - weight(a));
}

/**
 * @param {TraceData} trace
 * @param {boolean} hasReplay
 */
function traceItem(trace, hasReplay) {
  return element(
    "li",
    {},
    element(
      "div",
      { class: "line" },
      verdictBadge(trace),
      element("span", { class: "path" }, trace.path),
      element("span", { class: "headline" }, headlineOf(trace)),
      hasReplay && element("a", { href: `#trace=${trace.place}`, class: "watch" }, "Watch ›"),
    ),
    reportOf(trace),
  );
}

/**
 * @param {TraceData[]} traces
 * @param {(place: number) => boolean} hasReplay
 * @param {boolean} isOnly
 */
function groupSection(traces, hasReplay, isOnly) {
  const [{ group, code, first, violations }] = traces;
  const summary = element(
    "summary",
    {},
    first?.field && !violations?.length && element("span", { class: "tag" }, "first differs in"),
    element("h2", {}, group),
    element("span", { class: "count" }, counted(traces.length, "trace")),
  );
  const list = element("ul");
  for (const watchable of [true, false]) {
    for (const trace of traces.filter(({ place }) => hasReplay(place) === watchable)) {
      list.append(traceItem(trace, watchable));
    }
  }
  return element("details", { class: "group", open: Boolean(code) || isOnly }, summary, list);
}

/**
 * @param {VerdictsData} verdicts
 * @param {(place: number) => boolean} hasReplay
 * @param {(place: number) => string | null} excuse why a trace that was to have one has none
 */
export function suitePage({ notes: general, counts, traces }, hasReplay, excuse) {
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  const unwatched = traces.filter(
    (trace) =>
      (trace.first || trace.violations?.length) && !hasReplay(trace.place) && !excuse(trace.place),
  ).length;
  const notes = [
    ...general,
    traces.length < total
      ? `The page has room to list ${traces.length} of the ${total} traces; those that match were left out first.`
      : null,
    unwatched
      ? `No replay is here for ${counted(unwatched, "trace")}. For any one: retick verify TRACE --html FILE`
      : null,
    ...traces.map(({ place, path }) => excuse(place) && `No replay of ${path}: ${excuse(place)}`),
  ];

  const groups = grouped(traces);
  return element(
    "main",
    { class: "suite" },
    makeBar(element("span", { class: "brand" }, "retick"), element("span", { class: "headline" })),
    element(
      "div",
      { class: "sheet" },
      element("h1", {}, counted(total, "trace")),
      element(
        "p",
        { class: "counts" },
        ...counts.map((entry) => verdictBadge(entry, `${entry.count} `)),
      ),
      ...notesOf(notes.filter(Boolean)),
      ...groups.map((group) => groupSection(group, hasReplay, groups.length === 1)),
    ),
  );
}
