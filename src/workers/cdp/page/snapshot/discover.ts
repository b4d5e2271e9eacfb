import type { Protocol } from 'devtools-protocol';
import { ignoreRefused } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import { CALL_GROUP, type Handle, type InjectedScript } from '../../targets/injected-script.ts';

// Tells the injected script what only CDP can find out: which elements have listeners or closed shadow roots.

const CLICKS = new Set('click dblclick contextmenu mousedown mouseup pointerdown pointerup mouseenter drop'.split(' '));
/** Each listener costs a round trip, so on a page with more the rest are found by later snapshots. */
const LISTENERS_AT_ONCE = 2000;
const MAX_SHADOW_ROUNDS = 10;

/** The event listeners that a page's own code has added in one document. */
export class PageListeners {
  readonly #injected: InjectedScript;
  readonly #known = new Set<number>();
  #documentId?: Promise<string | undefined>;
  /** Settles once the injected script has been told of all the known listeners. */
  #noted?: Promise<unknown>;

  constructor(injected: InjectedScript) {
    this.#injected = injected;
  }

  /** Tells the injected script which elements listen for clicks. */
  async discover(): Promise<void> {
    const injected = this.#injected;
    const listeners = await this.#under(await this.#document());
    const ids = listeners.flatMap(({ type, backendNodeId: id }) =>
      id && CLICKS.has(type) && !this.#known.has(id) ? [id] : [],
    );
    const fresh = [...new Set(ids)].slice(0, LISTENERS_AT_ONCE);
    for (const id of fresh) this.#known.add(id);
    const noting =
      fresh.length > 0 && resolveAll(injected, fresh).then((nodes) => injected.call('noteListeners', ...nodes));
    this.#noted = Promise.allSettled([this.#noted, noting]).then(() => undefined);
    await Promise.all([noting, this.#noted]);
  }

  /** Whether the page listens for one of these events, in which case input with no visible effect may have worked. */
  async includeAny(types: string[]): Promise<boolean> {
    const objectId = await this.#document();
    const request = { objectId, objectGroup: CALL_GROUP, functionDeclaration: 'function () { return window; }' };
    const { result: window } = await this.#injected.session.send('Runtime.callFunctionOn', request);
    const found = await Promise.all([this.#under(objectId), this.#under(window.objectId)]);
    return found.flat().some(({ type }) => types.includes(type));
  }

  async #under(objectId = ''): Promise<Protocol.DOMDebugger.EventListener[]> {
    const request = { objectId, depth: -1, pierce: true };
    return (await this.#injected.session.send('DOMDebugger.getEventListeners', request)).listeners;
  }

  #document(): Promise<string | undefined> {
    this.#documentId ??= documentInMainWorld(this.#injected).catch((error) => {
      this.#documentId = undefined;
      throw error;
    });
    return this.#documentId;
  }
}

/** Asking for the page's listeners through an isolated world's handle corrupts the renderer, which crashes later. */
async function documentInMainWorld(injected: InjectedScript): Promise<string | undefined> {
  const { session, frame } = injected;
  // No page can give the name `document` another meaning.
  if (frame.id === session.targetId)
    return (await session.send('Runtime.evaluate', { expression: 'document' })).result.objectId;
  return inMainWorld(session, await injected.handle('theDocument'));
}

/** Gives the main world's object id for a node that the injected script holds. */
export async function inMainWorld(session: Session, { objectId }: Handle, objectGroup?: string) {
  const { backendNodeId } = (await session.send('DOM.describeNode', { objectId })).node;
  return (await session.send('DOM.resolveNode', { backendNodeId, objectGroup })).object.objectId;
}

/** Repeats `look` for as long as it finds closed shadow roots, since one may hold others. */
export async function withClosedRoots<Seen extends { suspects: number }>(
  injected: InjectedScript,
  look: () => Promise<Seen>,
): Promise<Seen> {
  let seen = await look();
  for (let round = 0; seen.suspects > 0 && round < MAX_SHADOW_ROUNDS && (await discoverClosedRoots(injected)); round++)
    seen = await look();
  return seen;
}

/** Asks Chrome which of the suspected elements have a closed shadow root, and says whether any has. */
async function discoverClosedRoots(injected: InjectedScript): Promise<boolean> {
  const additionalParameters = { maxNodeDepth: 0, includeShadowTree: 'all' };
  const serializationOptions = { serialization: 'deep', maxDepth: 1, additionalParameters } as const;
  const options = { serializationOptions, objectGroup: CALL_GROUP };
  const { deepSerializedValue } = await injected.invoke('takeSuspects', [], options);
  const nodes: { value?: { shadowRoot?: { value?: { backendNodeId: number } } } }[] = deepSerializedValue?.value ?? [];
  const roots = nodes.flatMap((node) => node.value?.shadowRoot?.value?.backendNodeId ?? []);
  if (roots.length > 0) await injected.call('noteClosedRoots', ...(await resolveAll(injected, roots)));
  return roots.length > 0;
}

/** Chrome refuses to resolve some nodes of other frames, such as an error page's, and those are left out. */
async function resolveAll(injected: InjectedScript, ids: number[]): Promise<Handle[]> {
  const handles = await Promise.all(ids.map((id) => injected.resolve(id).catch(ignoreRefused)));
  return handles.flatMap((handle) => (handle?.objectId ? handle : []));
}
