import * as z from 'zod';
import type { EndingCause, HandoffOutcome, HandoffReport, Notified } from '../../core/handoff.ts';
import { lane, ranged, tab, ttlMinutes } from '../../core/tools/arguments.ts';
import { onlyLooks } from '../../core/tools/call-traits.ts';
import { defineTool } from '../define-tool.ts';

const WAIT = 'call showBrowser again with waitSeconds 50 to wait for them';

const AFTER: Record<HandoffOutcome | EndingCause, string> = {
  done: 'The person is done. Look at the page, then go on.',
  cancelled: 'The person declined. Heed their note, and do not ask again for the same thing.',
  closed: 'The person closed the viewer. Look at the page to see whether they finished.',
  unblocked: 'The wall is gone. Look at the page, then go on.',
  timeout: 'The person did not respond. Tell them what you need; showBrowser asks again.',
  withdrawn: 'The handoff was withdrawn. showBrowser starts another.',
  tabClosed:
    "The lane's last tab was closed, by the person or by its page. Navigate again to see whether they finished.",
  browserLost:
    "Chrome went away, and the lane's tabs with it, so the person could not finish. Navigate again, then call showBrowser if you still need them.",
  restarted:
    'Pillion restarted, which ended the link. Look at the page, then call showBrowser if you still need the person.',
};

export const showBrowser = defineTool({
  name: 'showBrowser',
  description:
    'Hands the tab to the person, for a login, captcha or decision. Call again to go on waiting, until state is "rehidden"; wait 50 s at a time. Give the person any url returned.',
  annotations: { destructiveHint: false, openWorldHint: false },
  input: {
    lane,
    tab,
    reason: z.string().max(2000).optional().describe('Shown to the person; up to 2000 characters'),
    waitSeconds: ranged(0, 900, '', 0).default(0),
    until: z
      .enum(['closed', 'unblocked'])
      .optional()
      .describe('Default closed; unblocked also ends once the person is through. Later calls keep it'),
    notifyHuman: z.boolean().optional().describe('Also send a desktop notification and call their webhook'),
    ttlMinutes: ttlMinutes().optional(),
  },
  traits: onlyLooks,
  waitsForPerson: true,
  seconds: ({ waitSeconds }) => waitSeconds + 150,
  async run({ lane, waitSeconds, ...rest }, { machines, deadline, settings, policy, rules }) {
    // Nobody is watching a hosted server's screen, so its webhook is called unless the agent says otherwise.
    const notifyHuman = rest.notifyHuman ?? (!!rules.tenant && !!settings.PILLION_WEBHOOK);
    const guards = { guarded: policy.guarded, withheld: policy.confirm.length > 0 };
    const request = { type: 'ask.show', waitMs: waitSeconds * 1000, ...rest, notifyHuman, ...guards } as const;
    const report = await machines.askLane(lane, request, deadline);
    const { state, outcome, cause, note, tab, link, withheld, changes, notified } = report;
    return JSON.stringify({
      state,
      outcome,
      cause,
      note,
      tab,
      url: !outcome && !withheld && link?.presenter === 'web' ? link.url : undefined,
      changes,
      notified,
      hint: hint(report) + (outcome ? '' : noticeHint(notified)),
    });
  },
});

export const hideBrowser = defineTool({
  name: 'hideBrowser',
  description: "Withdraws the lane's handoff. Returns the claims on the screen that remain.",
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { lane },
  traits: onlyLooks,
  run: async ({ lane }, { machines, deadline, rules: { tenant } }) =>
    JSON.stringify(await machines.ask({ type: 'lane.hide', lane, tenant: tenant?.id }, deadline.signal)),
});

function hint({ state, outcome, cause, link, withheld, decisions }: HandoffReport): string {
  if (decisions?.holding) return [...decisions.lines, `Another request is held; ${WAIT}.`].join('\n');
  if (decisions?.lines.length)
    return [...decisions.lines, ...(outcome === 'cancelled' ? [AFTER.cancelled] : [])].join('\n');
  if (outcome) return AFTER[cause ?? outcome];
  if (state === 'awaitingClose') return `The person has control; ${WAIT}.`;
  if (withheld && link?.presenter === 'web')
    return `The link is for the person alone: ask them to run \`pillion show\`, then ${WAIT}.`;
  return link?.presenter === 'web'
    ? `Give the person this url, then ${WAIT}.`
    : `A window is open on the person's desktop; ${WAIT}.`;
}

function noticeHint(notified: Notified | undefined): string {
  const results = Object.values(notified ?? {});
  if (!notified || results.includes('sent')) return '';
  const why = results.length > 0 ? 'Notifying failed' : 'Notifying failed, with no desktop and no PILLION_WEBHOOK';
  return ` ${why}: tell the person yourself.`;
}
