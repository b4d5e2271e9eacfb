import { once } from 'node:events';
import { expect } from 'vitest';
import { askSupervisor } from './sockets.js';
import { dial } from './viewer-socket.js';

/** The link of the question that the person is being asked, as `pillion show` prints it. */
export async function approvalLink(pillion) {
  const isOpen = ({ states }) => states.some((state) => /^handoff\.(shown\.presented|awaitingClose)$/.test(state));
  await expect.poll(async () => (await pillion.status()).lanes.some(isOpen)).toBe(true);
  return (await askSupervisor(pillion.env.PILLION_STATE, { verb: 'show' })).url;
}

/** A person who answers through the viewer's own socket, for tests that are not about what the card looks like. */
export async function openApproval(pillion) {
  const url = await approvalLink(pillion);
  const viewer = await dial(`${url}socket`, { origin: new URL(url).origin });
  const state = () => viewer.updates.findLast(({ type }) => type === 'state');
  const answered = new Set();
  /** Waits for a request that has not been answered. Gives nothing once the handoff is over. */
  async function next() {
    const isNew = ({ confirmation } = {}) => confirmation && !answered.has(confirmation.id);
    while (!state()?.over && !isNew(state())) await once(viewer.socket, 'message');
    return state().confirmation;
  }
  async function answer(outcome, more) {
    const confirmation = await next();
    answered.add(confirmation.id);
    viewer.send({ type: 'finish', outcome, note: '', request: confirmation.id, ...more });
    await next();
    return confirmation;
  }
  return { ...viewer, next, allow: (more) => answer('done', more), deny: () => answer('cancelled') };
}

/** A request's values, by name. */
export const valuesOf = ({ details }) => Object.fromEntries(details.map(({ name, value }) => [name, value]));
