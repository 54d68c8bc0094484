// Light and dark. theme.css has the colors; the canvases get them from here.

import { iconButton } from "./dom.js";

const HALF_DISC = "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zm0 1.4v10.2a5.1 5.1 0 0 1 0-10.2z";
const KINDS = 6;

/** @type {Map<string, string>} */
const settings = new Map();

/**
 * A custom property of theme.css.
 * @param {string} name
 */
export function setting(name) {
  if (!settings.has(name)) {
    const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    settings.set(name, value);
  }
  return settings.get(name) ?? "";
}

/** One that is a color, as "#rrggbb". */
export const color = setting;

/**
 * @param {number} kind
 */
export function kindColor(kind) {
  return color(`kind-${kind % KINDS}`);
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  settings.clear();
  document.dispatchEvent(new Event("themechange"));
}

export function followSystemTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.addEventListener("change", () => setTheme(dark.matches));
  setTheme(dark.matches);
}

export function themeButton() {
  return iconButton(HALF_DISC, "Light or dark", () =>
    setTheme(document.documentElement.dataset.theme !== "dark"),
  );
}
