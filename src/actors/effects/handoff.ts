import { fromCallback, fromPromise } from 'xstate';
import { faultOf } from '../../core/fault.ts';
import { describeRequest } from '../../core/guards/confirmation.ts';
import { siteOf } from '../../core/viewer/site.ts';
import { handoffMachine } from '../../machines/handoff.ts';
import type { HandoffAnswer, HandoffEvent } from '../../machines/handoff-setup.ts';
import { dismiss, present, requirePresenter, type ScreenDependencies } from './screen.ts';

/** The handoff's machine with its effects. */
export function provideHandoff(dependencies: ScreenDependencies) {
  const { browsers, presenter } = dependencies;
  return handoffMachine.provide({
    actors: {
      prepare: fromPromise(async ({ input: { browser: name, lane, tab }, signal }) => {
        requirePresenter(presenter);
        const browser = browsers.named(name);
        await browser.need(signal);
        const link = await presenter.link();
        signal.throwIfAborted();
        return { link, tab: await browser.cdp.call('presentTab', { lane, tab }) };
      }),
      presentScreen: fromCallback(({ input: { link, browser, lane, tab, viewers, guarded }, sendBack }) => {
        if (!link) return;
        const stop = new AbortController();
        const send = (event: HandoffEvent) => sendBack(event);
        present(dependencies, { link, browser, lane, tab, guarded, attended: viewers > 0 }, stop.signal)
          .then(async ({ kind, opened }) => {
            // Input in Chrome's real window does not pass through the viewer, so the worker has to report it.
            if (kind === 'desktop' && !guarded && !stop.signal.aborted) {
              const input = browsers.named(browser).cdp.open('userActivation', { lane });
              input.onMessage(() => send({ type: 'viewer.input' }));
              stop.signal.addEventListener('abort', input.close);
            }
            send({ type: 'screen.ready' });
            await opened;
            return presenter.failureOf(link.token);
          })
          .catch((error) => !stop.signal.aborted && faultOf(error))
          .then((cause) => cause && send({ type: 'screen.dead', cause }));
        return () => stop.abort();
      }),
      watchWall: fromCallback(({ input: { browser, lane, tab = '' }, sendBack }) => {
        const { cdp } = browsers.named(browser);
        const watch = () => {
          const channel = cdp.open('wall', { lane, tab });
          channel.onMessage(({ gone }) => sendBack({ type: 'wall', gone } satisfies HandoffEvent));
          return channel;
        };
        let channel = watch();
        const unsubscribe = cdp.on('event', ({ type }) => {
          if (type === 'connected') channel = watch();
        });
        return () => {
          unsubscribe();
          channel.close();
        };
      }),
    },
    actions: {
      dismiss: (_, { link }) => link && dismiss(dependencies, link),
      answerShow: (_, answer) => answerShow(dependencies, answer),
      notify(_, { link, browser, lane, tenant, tab, label, reason: given, confirmation, notifyHuman }) {
        if (!link || !notifyHuman) return;
        const reason = confirmation ? `May the agent ${describeRequest(confirmation)}?` : given;
        presenter.notifier.call(link, presenter.desktop, async () => {
          const tabs = await browsers.named(browser).cdp.attempt('listTabs', lane, 500);
          const shown = tabs?.find((each) => each.tab === tab);
          const url = presenter.publicUrl(link.token) ?? link.url;
          return { tenant, label, reason, site: shown && siteOf(shown.url), url };
        });
      },
    },
  });
}

/** Answers waiting showBrowser calls, adding what the person changed and whether they could be notified. */
export async function answerShow(
  { browsers, presenter }: ScreenDependencies,
  { browser, lane, report, replies }: HandoffAnswer,
): Promise<void> {
  if (replies.length === 0) return;
  const changes = report.outcome && (await browsers.named(browser).cdp.attempt('personChanges', lane));
  const { cdp } = browsers.named(browser);
  const decisions = report.outcome && report.confirmation && (await cdp.attempt('takeDecisions', lane));
  const notified = report.link && (await presenter.notifier.outcome(report.link));
  for (const reply of replies) reply.answer({ ...report, changes, decisions, notified });
}
