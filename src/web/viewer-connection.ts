import type { WebSocket } from 'ws';
import type { DisplaySize } from '../actors/display/display-size.ts';
import { WaylandClipboard } from '../actors/display/wayland-clipboard.ts';
import type { Machines } from '../actors/machines.ts';
import type { Channel } from '../core/channel.ts';
import { logError } from '../core/fault.ts';
import type { ViewerEvent, ViewerLink } from '../core/handoff.ts';
import { parseJson } from '../core/json-line.ts';
import type { Overview } from '../core/overview.ts';
import { NO_REPLY } from '../core/reply.ts';
import { ORPHAN, type TabId } from '../core/tabs.ts';
import { ACTIVITY_MS } from '../core/viewer/limits.ts';
import { viewerMessage } from '../core/viewer/message.ts';
import type {
  ScreenCommand,
  ScreenKind,
  ScreenUpdate,
  ShownTabs,
  TabsOfLanes,
  ViewerUpdate,
} from '../core/viewer/screen.ts';
import type { Refresh } from './connections.ts';
import type { DisplayViewers } from './display-viewers.ts';
import { type Grant, isValid, pageStatesFor, screenKindOf } from './grant.ts';
import type { Uploads } from './uploads.ts';

/** The close code that a browser sends when its page is closed or reloaded. */
const GOING_AWAY = 1001;
/** A page that was hidden for longer than this when it closed was suspended by its phone, not closed by the person. */
const ASLEEP_MS = 1000;
/** The tab that each link last showed, so that a reload does not take the person out of a sign-in popup. */
const lastShown = new WeakMap<ViewerLink, TabId>();
const FILES_NOT_GIVEN: ViewerUpdate = {
  type: 'filesGiven',
  refusal: 'The file did not reach the page. Send it again.',
};

type ScreenChannel = Channel<ScreenUpdate, ScreenCommand>;

interface Dependencies {
  machines: Machines;
  uploads: Uploads;
  displaySize: DisplaySize;
  displayViewers: DisplayViewers;
}

/** Serves the socket of one viewer page, until the page leaves or its token ends. */
export function serveViewer(dependencies: Dependencies, socket: WebSocket, grant: Grant, device?: string): Refresh {
  const { machines, uploads, displaySize, displayViewers } = dependencies;
  const { lane } = grant;
  const pageStateOf = pageStatesFor(grant);
  const lastSent = new Map<ViewerUpdate['type'], string>();
  const clipboard = new WaylandClipboard();
  let screen: { kind: ScreenKind; channel: ScreenChannel } | undefined;
  /** Whether the person has asked for Chrome's whole window, or the viewer has given the display up. At first, neither. */
  let wholeWindow: boolean | undefined;
  let lastActive = -Infinity;
  let awaySince = Infinity;
  let lastEndsAt: number | undefined;

  socket.on('message', onMessage).once('close', (code) => {
    closeScreen();
    const asleep = device === 'phone' && performance.now() - awaySince > ASLEEP_MS;
    sendToLane({ type: 'viewer.left', closed: code === GOING_AWAY && !asleep });
  });
  sendToLane({ type: 'viewer.connected' });
  return refresh;

  function refresh(overview = machines.overview()): void {
    if (socket.readyState !== socket.OPEN) return;
    const state = pageStateOf(overview);
    updateScreen(overview);
    const hasChoice = screenKindOf(grant, overview, device) === 'vnc';
    sendIfNew({ type: 'state', ...state, screen: screen?.kind, wholeWindow: hasChoice ? wholeWindow : undefined });
    const endsAt = overview.lanes.find(({ handoff }) => handoff.link?.token === grant.token)?.handoff.endsAt;
    // The time left is sent as a duration, because the clock of the person's device may differ from ours.
    if (endsAt !== undefined && endsAt !== lastEndsAt) send({ type: 'clock', leftMs: endsAt - Date.now() });
    lastEndsAt = endsAt ?? lastEndsAt;
    if (state.over) socket.off('message', onMessage).close(1000);
  }

  function updateScreen(overview: Overview): void {
    const best = screenKindOf(grant, overview, device);
    // The viewer does not go back to VNC by itself, so that the picture does not jump while it is in use.
    const kind = best === 'vnc' && wholeWindow === false ? 'screencast' : best;
    if (kind === screen?.kind) return;
    closeScreen();
    lastSent.delete('tabs');
    if (!kind) return;
    if (kind === 'vnc') displayViewers.add(grant);
    const handoff = overview.lanes.find((other) => other.lane === lane)?.handoff;
    const link = handoff?.link ?? overview.personLink;
    const wanted = [link && lastShown.get(link), handoff?.tab].filter((tab) => tab !== undefined);
    const answer = (channel: ScreenChannel) => {
      screen = { kind, channel };
      channel.onMessage((update) => screen?.channel === channel && onScreenUpdate(update, link));
    };
    const request = { kind, lane, wanted, phone: device === 'phone', exclusive: kind === 'vnc' && !!wholeWindow };
    machines.send({ type: 'screen.open', request, reply: { ...NO_REPLY, answer } });
  }

  function onScreenUpdate(update: ScreenUpdate, link?: ViewerLink): void {
    if (update.type === 'tabs' && update.shown && link) lastShown.set(link, update.shown.tab);
    if (update.type === 'tabs') sendIfNew(withOwners(update));
    else if (update.type === 'resize') displaySize.fit(socket, update.size);
    else if (update.type === 'displayLost') chooseWholeWindow(false);
    else socket.send(update.type === 'frame' ? update.jpeg : JSON.stringify(update));
  }

  function withOwners({ tabs, ...update }: TabsOfLanes): ShownTabs {
    const lanes = grant.kind === 'claim' ? machines.overview().lanes : undefined;
    const ownerOf = (owner?: string) => (owner === ORPHAN ? 'You' : `Agent${labelOf(owner)}`);
    const labelOf = (owner?: string) => {
      const label = lanes?.find((each) => each.lane === owner)?.label;
      return label ? `: ${label}` : '';
    };
    return { ...update, tabs: tabs.map(({ tab, title, lane }) => ({ tab, title, owner: lanes && ownerOf(lane) })) };
  }

  function chooseWholeWindow(on: boolean): void {
    // Only a viewer that has left the display can ask for it back.
    if (!on || wholeWindow === false) wholeWindow = on;
    refresh();
  }

  function closeScreen(): void {
    displayViewers.delete(grant);
    screen?.channel.close();
    screen = undefined;
    displaySize.release(socket);
    clipboard.withdraw();
  }

  /** Puts text on the display's clipboard, so that the viewer can paste it into one of Chrome's own fields. */
  async function offerPaste(text: string): Promise<void> {
    const { display } = machines.overview();
    if (display?.wayland) await clipboard.offer(display, text).catch(logError);
    send({ type: 'pasteOffered', onClipboard: !!display?.wayland });
  }

  function onMessage(data: Buffer): unknown {
    const message = parseJson(viewerMessage, data.toString());
    switch (message?.type) {
      case 'ping':
        return send({ type: 'pong' });
      case 'away':
        awaySince = message.away ? performance.now() : Infinity;
        return;
      case 'noPicture':
        device ??= 'noPicture';
        return refresh();
      case 'wholeWindow':
        return chooseWholeWindow(message.on);
      case 'offerPaste':
        return screen?.kind === 'vnc' && offerPaste(message.text);
      case 'files': {
        const paths = uploads.paths(grant, message.ids);
        if (!screen || paths.length < message.ids.length) return send(FILES_NOT_GIVEN);
        return screen.channel.send({ type: 'files', paths, at: message.at });
      }
      case 'note':
        return sendToLane({ type: 'viewer.note', note: message.note.trim().toWellFormed(), writing: message.writing });
      case 'finish':
        if (grant.kind === 'claim') machines.send({ type: 'person.done' });
        else sendToLane({ ...message, type: 'viewer.finished', note: message.note.trim().toWellFormed() });
        // Refreshing at once closes the socket, so that messages behind this one are ignored.
        return refresh();
      case 'active':
        // The limit is half the page's interval, because two messages may arrive closer together than they left.
        if (performance.now() - lastActive < ACTIVITY_MS / 2) return;
        lastActive = performance.now();
        sendToLane({ type: 'viewer.input' });
    }
    return message && screen?.channel.send(message);
  }

  /** The token is checked anew: a socket can finish closing after its handoff has ended and another has begun. */
  function sendToLane(event: ViewerEvent): void {
    if (lane && isValid(grant, machines.overview())) machines.sendToLane(lane, event);
  }

  function send(update: ViewerUpdate): void {
    socket.send(JSON.stringify(update));
  }

  function sendIfNew(update: ViewerUpdate): void {
    const text = JSON.stringify(update);
    if (lastSent.get(update.type) !== text) socket.send(text);
    lastSent.set(update.type, text);
  }
}
