// The top of a page: which trace, its verdict, and the report in the words of the command line.

import { element } from "./dom.js";
import { themeButton } from "./theme.js";

/** By the exit code. A verdict has a sign as well as a color. */
const SIGNS = ["✓", "✕", "?"];

/**
 * @param {{ verdict?: string, code?: number }} judged
 */
export function verdictBadge({ verdict, code = 0 }, prefix = "") {
  return verdict
    ? element("span", { class: `verdict code-${code}` }, `${SIGNS[code]} ${prefix}${verdict}`)
    : null;
}

/**
 * What follows the verdict in a report's first line.
 * @param {TraceData} trace
 */
export function headlineOf(trace) {
  return trace.headline?.replace(/^[:,]? /, "") ?? `${trace.game}, ${trace.frames} frames`;
}

/** @param {Child[]} parts */
export function makeBar(...parts) {
  return element("header", { class: "bar" }, ...parts, themeButton());
}

/**
 * @param {TraceData} trace
 * @param {boolean} inSuite
 * @param {Child[]} tools
 */
export function traceBar(trace, inSuite, ...tools) {
  return makeBar(
    inSuite
      ? element("a", { href: "#", class: "brand" }, "‹ All traces")
      : element("span", { class: "brand" }, "retick"),
    element("h1", {}, trace.path),
    verdictBadge(trace),
    element("span", { class: "headline" }, headlineOf(trace)),
    ...tools,
  );
}

/**
 * The broken rules or the first difference, which opens to the whole report.
 * @param {TraceData} trace
 */
export function reportOf({ first, details, violations }, open = false) {
  if (!details) return null;
  const broken = violations?.map(({ rule }) => `never "${rule}"`).join(", ");
  const summary = element("summary", {}, element("code", {}, broken || (first?.text ?? "Notes")));
  return element("details", { class: "report", open }, summary, element("pre", {}, details));
}

/** @param {(string | null)[]} notes */
export function notesOf(notes) {
  return notes.map((note) => note && element("p", { class: "note" }, note));
}
