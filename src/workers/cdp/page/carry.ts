import type { Detail } from '../../../core/guards/confirmation.ts';
import type { PageOutcome } from '../../../core/page/request.ts';
import type { Carried } from '../services/policy/carried-values.ts';
import { detailsOf } from '../services/policy/request-details.ts';
import type { Frame } from '../targets/frames.ts';
import type { Tab } from '../targets/tab.ts';
import type { CallScope } from './call-scope.ts';

// For `--confirm carry`: notes what each reply shows, and asks before any of it is taken to another origin.

/** The head's line for a file that the call has written. */
const FILE_LINE = /^(?:saved|download) ("(?:[^"\\]|\\.)*")/;
/** These lines of a head are Pillion's own words. */
const OWN_LINE = /^(saved|download|image|ran|allowed|denied|dropped|refused|held) /;

/** A blank frame belongs to the page that made it. A `data:` or `file:` page has no origin, so its scheme stands in. */
export function originOfFrame(tab: Tab, frame: Frame | undefined): string {
  const parent = tab.frames.get(frame?.parentId);
  return parent && !/^(https?|blob|data):/.test(frame?.url ?? '') ? originOfFrame(tab, parent) : originOf(frame?.url);
}

function originOf(address = ''): string {
  const { origin, protocol } = URL.parse(address) ?? new URL('about:blank');
  return origin === 'null' ? `${protocol}blank` : origin;
}

/** Checks text that goes to an address, such as the address itself. */
export function checkCarriedTo(scope: CallScope, address: string, text: string, how: string): void {
  const { approvals, carried } = scope.lane;
  const to = originOf(address);
  if (approvals.needs('carry')) requireCarried(scope, carried.find(text, to), to, how);
}

export function requireCarried(scope: CallScope, found: Carried[], to: string, how: string): void {
  if (found.length === 0) return;
  const details = found.map(({ value, from }) => ({
    name: from ? `Read on ${from}` : 'Perhaps read elsewhere',
    value,
  }));
  requireYesToCarry(scope, to, details, how);
}

/** Once the person has let a value go to an origin, that origin has it, so it is not asked about again. */
export function requireYesToCarry({ lane }: CallScope, to: string, values: Detail[], how: string): void {
  const { details, remarks = [] } = detailsOf(values);
  lane.approvals.require({ kind: 'carry', url: to, details, remarks: [`${how}.`, ...remarks] });
  for (const { value } of values) lane.carried.note(value, () => to);
}

/**
 * Notes the values of a reply. `before` is the tab's origin when the call began. What a log shows, and what the head
 * says after the tab has left an origin, may be from any page, so it counts as read on none.
 */
export function noteRead({ lane, page }: CallScope, outcome: PageOutcome, before: string, isLog: boolean): void {
  const { tab, reported } = page;
  const { head, body = '', json = '', fault, dialog } = outcome;
  const main = originOfFrame(tab, tab.frames.main);
  const frames = page.injectedScripts().flatMap(({ frame, documentId }) => {
    const origin = originOfFrame(tab, frame);
    const lines = origin === main ? [] : (reported?.lines.filter((line) => line.documentId === documentId) ?? []);
    return { origin, text: lines.map(({ name, states }) => `${name} ${states}`).join('\n') };
  });
  const originOfValue = (value: string) =>
    isLog ? '' : (frames.find(({ text }) => text.includes(value))?.origin ?? main);
  const [first = '', ...events] = head;
  const told = [
    ...events.filter((line) => !OWN_LINE.test(line)),
    fault?.code === 'CONFIRMATION_PENDING' ? '' : fault?.what,
  ];
  lane.carried.note([first, body, json, dialog?.message].join('\n'), originOfValue);
  lane.carried.note(told.join('\n'), before === main ? originOfValue : () => '');
  for (const [, file] of head.flatMap((line) => [FILE_LINE.exec(line) ?? []]))
    if (file) lane.carried.noteFile(JSON.parse(file), main);
}
