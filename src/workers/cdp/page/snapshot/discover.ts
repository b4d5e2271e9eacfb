import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Frame } from '../../targets/frames.ts';
import { CALL_GROUP, type Handle, type InjectedScript } from '../../targets/injected-script.ts';

// Tells a document's agent what no script can find out for itself.

const CLICKS = new Set('click dblclick contextmenu mousedown mouseup pointerdown pointerup mouseenter drop'.split(' '));
/** Each costs a round trip, so a page with more has the rest found by later looks. */
const LISTENERS_AT_ONCE = 2000;
const MAX_SHADOW_ROUNDS = 10;

interface Memory {
  listeners: Set<number>;
  frames: Set<string>;
  document: Promise<string | undefined>;
  /** Settles once the agent has been told of all of `listeners`. */
  noted?: Promise<unknown>;
}

const told = new WeakMap<InjectedScript, Memory>();

function memoryOf(injected: InjectedScript): Memory {
  const memory = told.get(injected) ?? {
    listeners: new Set<number>(),
    frames: new Set<string>(),
    document: pagesOwnDocument(injected),
  };
  told.set(injected, memory);
  memory.document.catch(() => told.delete(injected));
  return memory;
}

/** Asking for the page's listeners through an isolated world's handle corrupts the renderer, which crashes later. */
async function pagesOwnDocument(injected: InjectedScript): Promise<string | undefined> {
  const { session, frame } = injected;
  // No page can give this name another meaning.
  if (frame.id === session.targetId)
    return (await session.send('Runtime.evaluate', { expression: 'document' })).result.objectId;
  const { node } = await session.send('DOM.describeNode', {
    objectId: (await injected.handle('theDocument')).objectId,
  });
  return (await session.send('DOM.resolveNode', { backendNodeId: node.backendNodeId })).object.objectId;
}

/** The document, as the page's own world has it. */
export async function documentOf(injected: InjectedScript): Promise<string> {
  return (await memoryOf(injected).document) ?? '';
}

/** Finds the elements that listen for clicks. */
export async function discoverListeners(injected: InjectedScript): Promise<void> {
  const memory = memoryOf(injected);
  const { listeners: known } = memory;
  const objectId = await documentOf(injected);
  const { listeners } = await injected.session.send('DOMDebugger.getEventListeners', {
    objectId,
    depth: -1,
    pierce: true,
  });
  const ids = listeners.flatMap(({ type, backendNodeId: id }) =>
    id && CLICKS.has(type) && !known.has(id) ? [id] : [],
  );
  const fresh = [...new Set(ids)].slice(0, LISTENERS_AT_ONCE);
  for (const id of fresh) known.add(id);
  const noting =
    fresh.length > 0 && resolveAll(injected, fresh).then((nodes) => injected.call('noteListeners', ...nodes));
  memory.noted = Promise.allSettled([memory.noted, noting]).then(() => undefined);
  await Promise.all([noting, memory.noted]);
}

/** Looks again for as long as that finds closed shadow roots, since one may hold further ones. */
export async function withClosedRoots<Seen extends { suspects: number }>(
  injected: InjectedScript,
  look: () => Promise<Seen>,
): Promise<Seen> {
  let seen = await look();
  for (let round = 0; seen.suspects > 0 && round < MAX_SHADOW_ROUNDS && (await discoverClosedRoots(injected)); round++)
    seen = await look();
  return seen;
}

/** Asks about the elements that the last look suspected of a closed shadow root. Says whether any has one. */
async function discoverClosedRoots(injected: InjectedScript): Promise<boolean> {
  const serializationOptions = {
    serialization: 'deep',
    maxDepth: 1,
    additionalParameters: { maxNodeDepth: 0, includeShadowTree: 'all' },
  } as const;
  const { deepSerializedValue } = await injected.invoke('takeSuspects', [], {
    serializationOptions,
    objectGroup: CALL_GROUP,
  });
  const nodes: { value?: { shadowRoot?: { value?: { backendNodeId: number } } } }[] = deepSerializedValue?.value ?? [];
  const roots = nodes.flatMap((node) => node.value?.shadowRoot?.value?.backendNodeId ?? []);
  if (roots.length > 0) await injected.call('noteClosedRoots', ...(await resolveAll(injected, roots)));
  return roots.length > 0;
}

/** Ties each child frame to the element that holds it. */
export async function discoverFrames(injected: InjectedScript, children: Frame[]): Promise<void> {
  const { frames: known } = memoryOf(injected);
  const tie = async ({ id }: Frame) => {
    const { backendNodeId } = await injected.session.send('DOM.getFrameOwner', { frameId: id });
    await injected.call('noteFrame', await injected.resolve(backendNodeId), id);
    known.add(id);
  };
  await Promise.all(children.filter(({ id }) => !known.has(id)).map((frame) => tie(frame).catch(alreadyGone)));
}

/** Some nodes of other frames, such as an error page's, cannot be resolved here, and are left out. */
async function resolveAll(injected: InjectedScript, ids: number[]): Promise<Handle[]> {
  const handles = await Promise.all(ids.map((id) => injected.resolve(id).catch(alreadyGone)));
  return handles.flatMap((handle) => (handle?.objectId ? handle : []));
}
