import { fromCallback, fromPromise } from 'xstate';
import { fault, PillionError } from '../../core/fault.ts';
import { alreadyGone } from '../../core/within.ts';
import { type HandoffEvent, handoffMachine } from '../../machines/handoff.ts';
import type { Presenter } from '../presenter.ts';
import type { World } from './world.ts';

export function handoffIn(world: World) {
  const { cdp, presenter, needBrowser } = world;
  return handoffMachine.provide({
    actors: {
      prepare: fromPromise(async ({ input: { lane, isolated, tab: asked }, signal }) => {
        requirePresenter(presenter);
        await needBrowser(signal);
        const link = await presenter.link();
        signal.throwIfAborted();
        return { link, tab: await cdp.call('presentTab', { lane, isolated, tab: asked }) };
      }),
      present: fromPromise(async ({ input: { link } }) => link && presenter.present(link)),
      watchWall: fromCallback(({ input: { lane, tab = '' }, sendBack }) => {
        const channel = cdp.open('wall', { lane, tab });
        channel.onMessage(({ gone }) => sendBack({ type: 'wall', gone } satisfies HandoffEvent));
        return channel.close;
      }),
    },
    actions: { dismiss: (_, { link }) => link && dismiss(world, link.token) },
  });
}

export function requirePresenter({ kind }: Presenter): void {
  if (kind !== 'none') return;
  const next = 'tell the person what is needed; they can set PILLION_PRESENTER to web or local';
  throw new PillionError(fault('NO_PRESENTER', 'PILLION_PRESENTER is none, so the browser cannot be shown', next));
}

export function dismiss({ presenter, cdp }: World, token: string): void {
  presenter.dismiss(token);
  cdp.call('flushCookies', null).catch(alreadyGone);
}
