// Light and dark. theme.css has the colors; the canvases get them from here.

import { iconButton } from "./dom.js";

const HALF_DISC = "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zm0 1.4v10.2a5.1 5.1 0 0 1 0-10.2z";
const KINDS = 6;
const STORAGE_KEY = "retick-theme";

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
 * A color's red, green and blue, from 0 to 255.
 * @param {string} name
 */
export function channelsOf(name) {
  return [1, 3, 5].map((at) => parseInt(color(name).slice(at, at + 2), 16));
}

/**
 * @param {number} kind
 */
export function kindColor(kind) {
  return color(`kind-${kind % KINDS}`);
}

/** @param {string} theme */
function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  settings.clear();
  document.dispatchEvent(new Event("themechange"));
}

/**
 * Reads the reader's choice, after storing a new one. A browser may deny a page its storage.
 * @param {string} [choice]
 */
function storedTheme(choice) {
  try {
    if (choice) localStorage.setItem(STORAGE_KEY, choice);
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return choice;
  }
}

/** The reader's choice, or else the system's. */
export function restoreTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const restore = () => setTheme(storedTheme() ?? (system.matches ? "dark" : "light"));
  system.addEventListener("change", restore);
  restore();
}

export function themeButton() {
  return iconButton(HALF_DISC, "Light or dark", () => {
    const choice = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    storedTheme(choice);
    setTheme(choice);
  });
}
