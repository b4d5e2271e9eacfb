import type { Line } from '../../../../core/page/line.ts';
import { showsPdf } from '../../targets/frames.ts';
import type { Tab } from '../../targets/tab.ts';

/** The head's line for a report of a tab that is a PDF, or that has one in a frame. */
export function pdfNote({ frames: { main } }: Tab, lines: Line[]): string[] {
  if (main && showsPdf(main)) return ['pdf -- this tab shows a PDF; use read for its text'];
  const framed = lines.some(({ role, states }) => role === 'iframe' && /(^| )pdf( |$)/.test(states));
  return framed ? ['pdf -- a frame shows a PDF; use read for its text'] : [];
}
