import { fromCallback, fromPromise } from 'xstate';
import type { CdpEvent } from '../../core/cdp-api.ts';
import { fault, faultOf, PillionError } from '../../core/fault.ts';
import { describeRequest } from '../../core/guards/confirmation.ts';
import { siteOf } from '../../core/viewer/site.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { handoffMachine } from '../../machines/handoff.ts';
import type { HandoffEvent } from '../../machines/handoff-context.ts';
import type { Presenter } from '../presenter.ts';
import { dismiss, present } from './present.ts';
import type { Services } from './services.ts';

export function handoffIn(services: Services) {
  const { of, presenter } = services;
  return handoffMachine.provide({
    actors: {
      prepare: fromPromise(async ({ input: { lane, jar, tab: asked }, signal }) => {
        requirePresenter(presenter);
        const { cdp, needBrowser } = of(lane);
        await needBrowser(signal);
        const link = await presenter.link();
        signal.throwIfAborted();
        return { link, tab: await cdp.call('presentTab', { lane, jar, tab: asked }) };
      }),
      keepScreen: fromCallback(({ input: { link, lane, tab, viewers, guarded }, sendBack }) => {
        if (!link) return;
        const stop = new AbortController();
        const tell = (event: HandoffEvent) => sendBack(event);
        // A person who is at the viewer needs no second window.
        present(services, { link, lane, tab, guarded, attended: viewers > 0 }, stop.signal)
          .then(({ kind }) => {
            if (kind === 'desktop' && !guarded && !stop.signal.aborted) {
              const hands = of(lane).cdp.open('hands', { lane });
              hands.onMessage(() => tell({ type: 'viewer.input' }));
              stop.signal.addEventListener('abort', hands.close);
            }
            tell({ type: 'screen.ready' });
            return presenter.failureOf(link.token);
          }, faultOf)
          .then((cause) => cause && tell({ type: 'screen.dead', cause }));
        return () => stop.abort();
      }),
      lookAway: fromCallback(({ input: { lane } }) => {
        const { cdp } = of(lane);
        const pause = (paused: boolean) => void cdp.call('pauseCapture', { lane, paused }).catch(alreadyGone);
        const onNews = ({ type }: CdpEvent) => type === 'connected' && pause(true);
        pause(true);
        cdp.on('news', onNews);
        return () => {
          cdp.off('news', onNews);
          pause(false);
        };
      }),
      watchWall: fromCallback(({ input: { lane, tab = '' }, sendBack }) => {
        const { cdp } = of(lane);
        const watch = () => {
          const channel = cdp.open('wall', { lane, tab });
          channel.onMessage(({ gone }) => sendBack({ type: 'wall', gone } satisfies HandoffEvent));
          return channel;
        };
        let channel = watch();
        const onNews = ({ type }: CdpEvent) => {
          if (type === 'connected') channel = watch();
        };
        cdp.on('news', onNews);
        return () => {
          cdp.off('news', onNews);
          channel.close();
        };
      }),
    },
    actions: {
      dismiss: (_, { link }) => link && dismiss(services, link.token),
      approve(_, { lane, jar, confirmation, ending }) {
        if (confirmation && ending?.outcome === 'done')
          of(lane).cdp.call('approve', { lane, jar, confirmation }).catch(alreadyGone);
      },
      notify(_, { link, lane, jar, tab, label, reason: given, confirmation, notifyHuman }) {
        const reason = confirmation ? `May the agent ${describeRequest(confirmation)}?` : given;
        if (!link || !notifyHuman) return;
        presenter.notifier.call(link, presenter.desktop, async () => {
          const tabs = await of(lane).cdp.call('listTabs', lane, 500).catch(alreadyGone);
          const shown = tabs?.find((each) => each.tab === tab);
          return {
            tenant: jar?.tenant?.id,
            label,
            reason,
            site: shown && siteOf(shown.url),
            url: presenter.publicUrl(link.token) ?? link.url,
          };
        });
      },
    },
  });
}

export function requirePresenter({ kind }: Presenter): void {
  if (kind !== 'none') return;
  const next = 'tell the person what is needed; they can set PILLION_PRESENTER to web or local';
  throw new PillionError(fault('NO_PRESENTER', 'PILLION_PRESENTER is none, so the browser cannot be shown', next));
}
