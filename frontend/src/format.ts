/** Numbers as a reader expects them: a true minus sign, and never "−0.00". */

const minus = (text: string) => text.replaceAll("-", "−");

export function fixed(value: number, decimals: number): string {
  if (Math.abs(value) >= 1e7) return minus(value.toExponential(2).replace("e+", "e"));
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? text.replace("-", "") : minus(text);
}

/** At most `digits` significant digits, without trailing zeros or cutting a whole number short. */
export function short(value: number, digits = 3): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e7)) {
    return minus(Number(value.toPrecision(digits)).toExponential().replace("e+", "e"));
  }
  return minus(
    String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))),
  );
}

export const signed = (text: string) => (/^[−N]|^[0.]+$/.test(text) ? text : `+${text}`);

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const whole = (value: number) => value.toLocaleString("en");

const compactFormat = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/** 12.3K rather than 12,345. */
export const compact = (value: number) =>
  Math.abs(value) < 1000 ? short(value) : minus(compactFormat.format(value));

/** A power of ten, as a log scale writes it. */
export function powerText(value: number): string {
  const power = Math.round(Math.log10(value));
  const raised = String(power).replace(/./g, (mark) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(mark)] ?? "⁻");
  return Math.abs(power) < 3 ? short(value) : `10${raised}`;
}

/** The decimals that show three digits of a number of this size. */
export const decimalsFor = (size: number) =>
  size > 0 ? Math.min(6, Math.max(0, 2 - Math.floor(Math.log10(size)))) : 2;

/** The next round number at or above `value`, so that scales move seldom. */
export function roundUp(value: number): number {
  if (!(value > 0)) return 0;
  const unit = 10 ** Math.floor(Math.log10(value));
  const step = [1, 2, 3, 5].find((factor) => factor * unit >= value * (1 - 1e-9)) ?? 10;
  return Number((step * unit).toPrecision(1));
}
