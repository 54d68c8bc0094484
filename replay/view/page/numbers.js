// Numbers as text. floatText() follows proto/core/float_text.c, so that the page reads as dump does.

const LOWEST_PLAIN = -5;
const HIGHEST_PLAIN = 15;
const FLOAT_DIGITS = 9;
const ALL_DIGITS = 100;

/**
 * Rounds half to even, as printf does and toExponential() does not.
 * @param {number} number
 * @param {number} precision
 */
function rounded(number, precision) {
  const [mantissa, power] = number.toExponential(ALL_DIGITS).split("e");
  const all = mantissa.replace(".", "");
  const digits = Number(all.slice(0, precision));
  const rest = all.slice(precision).replace(/0+$/, "");
  const up = rest === "5" ? digits % 2 : Number(rest > "5");
  return { digits: digits + up, exponent: Number(power) - precision + 1 };
}

/**
 * The decimal with the fewest digits that reads back as this positive float.
 * @param {number} number
 */
function shortestForFloat(number) {
  const ARITHMETIC_BELOW = 1e6;
  const EXACT_POWERS = 22;
  for (let places = 0; number < ARITHMETIC_BELOW && places <= EXACT_POWERS; places++) {
    const power = Number(`1e${places}`);
    const decimal = Math.floor(number * power + 0.5) / power;
    if (Math.fround(decimal) === number) return decimal;
  }

  const SMALLEST_NORMAL = 2 ** -126;
  const SAFE_DIGITS = 6;
  for (let precision = number < SMALLEST_NORMAL ? 1 : SAFE_DIGITS; ; precision++) {
    const { digits, exponent } = rounded(number, precision);
    for (const candidate of [digits, digits + 1]) {
      const decimal = Number(`${candidate}e${exponent}`);
      if (Math.fround(decimal) === number || precision === FLOAT_DIGITS) return decimal;
    }
  }
}

/**
 * "0.72", "-0", "1e+21", "nan", "-inf".
 * @param {number} number
 * @param {boolean} single
 */
export function floatText(number, single) {
  if (Number.isNaN(number)) return "nan";
  const sign = number < 0 || Object.is(number, -0) ? "-" : "";
  if (!Number.isFinite(number)) return `${sign}inf`;
  if (number === 0) return `${sign}0`;

  const size = single ? shortestForFloat(Math.abs(number)) : Math.abs(number);
  const [mantissa, exponent] = size.toExponential().split("e");
  if (Number(exponent) >= LOWEST_PLAIN && Number(exponent) <= HIGHEST_PLAIN) return sign + size;
  return `${sign}${mantissa}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

/**
 * For an axis or a scale, where a few digits do.
 * @param {number} number
 */
export function roughText(number) {
  const DIGITS = 5;
  return floatText(Number(number.toPrecision(DIGITS)), false);
}

/**
 * How far apart two values are, as a report has it: "0.312 m".
 * @param {number} size
 * @param {string | null | undefined} unit
 */
export function gapText(size, unit) {
  const DIGITS = 3;
  return `${floatText(Number(size.toPrecision(DIGITS)), false)} ${unit ?? ""}`.trim();
}

/**
 * The least of 1, 2, 5, 10, 20... or their tenths that is at least so large.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * @param {number} number
 * @param {number} low
 * @param {number} high
 */
export function clamp(number, low, high) {
  return Math.min(Math.max(number, low), high);
}

/**
 * "1 frame", "2 frames".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
