import type { DisplayFacts } from '../../core/browser/facts.ts';
import { locate } from './programs.ts';
import { displayVariables } from './variables.ts';

/** sway's answer, as JSON text. */
export async function swaymsg(display: DisplayFacts, args: string[], timeout = 5000): Promise<string> {
  const { execa } = await import('execa');
  const env = displayVariables(display);
  return (await execa(locate('swaymsg') ?? 'swaymsg', ['--raw', ...args], { env, timeout })).stdout;
}
