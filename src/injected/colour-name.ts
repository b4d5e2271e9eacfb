import { parseColour } from './text-contrast.ts';

/** Each name, with the hue in degrees at which it ends. */
const HUES = { red: 15, orange: 42, yellow: 70, green: 170, cyan: 195, blue: 255, purple: 295, pink: 340 };
/** A colour whose channels differ by less than this, of 255, is a shade of grey. */
const MIN_CHROMA = 40;
const MIN_ALPHA = 0.15;

/** The everyday name of a computed colour's hue. It is '' for black, white, grey and anything transparent. */
export function hueOf(css: string): string {
  const [red = 0, green = 0, blue = 0, alpha = 0] = parseColour(css) ?? [];
  if (alpha < MIN_ALPHA || Math.max(red, green, blue) - Math.min(red, green, blue) < MIN_CHROMA) return '';
  const degrees = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  return Object.entries(HUES).find(([, end]) => (degrees + 360) % 360 < end)?.[0] ?? 'red';
}
