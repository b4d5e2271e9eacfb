/** How reports and `read` write text that is struck out, inserted, highlighted, raised or lowered. */
export const MARKS = {
  del: ['~~', '~~'],
  ins: ['<ins>', '</ins>'],
  mark: ['<mark>', '</mark>'],
  sup: ['<sup>', '</sup>'],
  sub: ['<sub>', '</sub>'],
} as const;

export type Mark = keyof typeof MARKS;

/** The words of a report's text alone, for comparing with words that were given without their marks. */
export function withoutMarks(text: string): string {
  return text.replace(/~~|<\/?(?:ins|mark|sup|sub)>/g, '');
}
