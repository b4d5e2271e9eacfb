import type { ConfirmationRequest } from '../../core/guards/confirmation.ts';
import { element, write } from './dom.ts';

export const QUESTIONS: Record<ConfirmationRequest['kind'], string> = {
  submit: 'May the agent send this form?',
  download: 'May the agent download this file?',
  'new-origin': 'May the agent go to this site?',
};

const TERMS: Record<ConfirmationRequest['kind'], string> = {
  submit: 'Done allows it once, with exactly these values. Cancel refuses.',
  download: 'Done allows it once. Cancel refuses.',
  'new-origin': 'Done lets this agent open the site’s pages from now on. Cancel refuses.',
};

let shown: string | undefined;

/** Shows the request that Done would allow. Its text comes from the page, never from the agent. */
export function showConfirmation(confirmation: ConfirmationRequest | undefined): void {
  element('confirmation', HTMLElement).hidden = !confirmation;
  // Drawing it again would lose the place of someone who has scrolled.
  if (!confirmation || shown === JSON.stringify(confirmation)) return;
  shown = JSON.stringify(confirmation);
  const { kind, method, url, details } = confirmation;
  const { origin, pathname, search, href } = new URL(url);
  const isWeb = /^https?:/.test(href);
  write('confirmation-method', method ?? '');
  write('confirmation-origin', isWeb ? origin : '');
  write('confirmation-path', isWeb ? pathname + search : href.slice(0, 200));
  write('confirmation-terms', TERMS[kind]);
  const cell = (tag: string, text: string) =>
    Object.assign(document.createElement(tag), { textContent: visible(text) });
  element('confirmation-details', HTMLElement).replaceChildren(
    ...details.flatMap(([name, value]) => [cell('dt', name), cell('dd', value)]),
  );
}

/** Spells out invisible characters, which could hide or reverse a part of a value. */
function visible(text: string): string {
  return text.replace(/(?![\n\r\t\u200d])[\p{Cf}\p{Cc}]/gu, (mark) => `‹U+${mark.codePointAt(0)?.toString(16)}›`);
}
