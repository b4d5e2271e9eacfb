import { createHash } from 'node:crypto';
import { messageOf } from '../../../../core/fault.ts';
import type { NetworkPolicy } from '../../../../core/guards/rules.ts';
import { merge } from '../../../../core/logins/merge.ts';
import {
  type Area,
  areasOf,
  type Change,
  type Contents,
  type Omission,
  partsOf,
  withChanges,
} from '../../../../core/logins/site-data.ts';
import { quote } from '../../../../core/text.ts';
import { CopyLimits } from './copy-limits.ts';
import type { Copy, LoginHome } from './login-home.ts';
import type { LoginStore } from './login-store.ts';

type Digests = ReadonlyMap<string, string>;

interface AreaState {
  /** What the context and the home held after the last merge. */
  before: { context: Digests; home: Digests };
  /** The context may have changed since the last merge, and `stale` says the same of the home. */
  dirty: boolean;
  stale: boolean;
  /** The context is known to hold nothing here, since no page of the origin has run in it. */
  empty: boolean;
  /** The person had the lane when it changed. */
  byPerson: boolean;
  /** Settles with the latest merge that may bring the context something from its home. */
  copying?: Promise<unknown>;
  /** How many merges are running or waiting for their turn. */
  merging: number;
  /** When the next merge in the background may start. */
  notBefore: number;
  timer?: ReturnType<typeof setTimeout>;
}

interface Options {
  policy: NetworkPolicy;
  /** The context was taken over from an earlier connection, so what it holds is not known. */
  adopted: boolean;
  notice(text: string): void;
}

/** Changes within this time are merged together. */
const BURST_MS = 300;
/** A site that never stops writing gets a rest of this many times a merge's length, up to the limit. */
const [REST_FACTOR, MAX_REST_MS] = [4, 5000];

/**
 * Keeps a browser context's logins the same as its home's, in both directions. All cookies are copied at once, and an
 * origin's storage before its first page loads. Only what one side has changed is written to the other.
 */
export class LoginCopy implements Copy {
  readonly home: LoginHome;
  readonly limits: CopyLimits;
  personHasLane = false;
  readonly #store: LoginStore;
  readonly #options: Options;
  readonly #areas = new Map<Area, AreaState>();
  readonly #told = new Set<string>();
  #closed = false;

  constructor(home: LoginHome, store: LoginStore, options: Options) {
    this.home = home;
    this.limits = new CopyLimits(options.policy, home.isProfile);
    this.#store = store;
    this.#options = options;
    home.join(this);
  }

  /** Copies the cookies. Unlike a later merge this rejects if it fails, so that the lane is not silently signed out. */
  async start(): Promise<void> {
    const state = this.#stateOf('cookies');
    await this.home.collect('cookies', this);
    await this.home.inTurn('cookies', () => this.#merge('cookies', state));
  }

  /** Waits until the context has the latest cookies, and the latest storage of an origin whose page is about to load. */
  async prepare(origin: string, alreadyLoaded = false): Promise<void> {
    const refresh = async (area: Area) => {
      const state = this.#stateOf(area);
      if (alreadyLoaded && state.empty) [state.empty, state.dirty] = [false, true];
      await this.home.collect(area, this);
      if (state.stale) await this.#mergeInTurn(area, state);
      await state.copying;
    };
    const storage = this.limits.admitsOrigin(origin) ? areasOf(origin) : [];
    await Promise.all(['cookies' as const, ...storage].map(refresh));
  }

  markDirty(area: Area): void {
    const state = this.#areas.get(area);
    if (!state) return;
    state.dirty = true;
    state.byPerson ||= this.personHasLane;
    this.#schedule(area, state);
  }

  markStale(area: Area): void {
    const state = this.#areas.get(area);
    if (!state) return;
    state.stale = true;
    this.#schedule(area, state);
  }

  async save(area: Area): Promise<void> {
    const state = this.#areas.get(area);
    if (state && (state.dirty || state.merging > 0)) await this.#mergeInTurn(area, state);
  }

  /** A page's own code changes cookies with no event, so they always count as changed here. */
  async saveAll(): Promise<void> {
    this.markDirty('cookies');
    await Promise.all([...this.#areas.keys()].map((area) => this.save(area)));
  }

  /** Runs a caller's own write to the context. A guarded lane may not put logins into the profile, so there it stays. */
  async write(area: Area, work: () => Promise<void>): Promise<void> {
    if (area !== 'cookies' && !this.limits.admitsOrigin(partsOf(area)[1])) return work();
    const state = this.#stateOf(area);
    state.dirty = true;
    await this.home.inTurn(area, async () => {
      await this.#merge(area, state);
      await work();
      if (!this.home.isProfile) return this.#merge(area, state);
      state.before.context = digestsOf((await this.#store.read(area, this.#tell)).entries);
    });
  }

  /** Ends the copying, and drops whatever has not been saved. */
  stop(): void {
    this.#closed = true;
    this.home.copies.delete(this);
    for (const { timer } of this.#areas.values()) clearTimeout(timer);
  }

  #stateOf(area: Area): AreaState {
    const { adopted } = this.#options;
    const before = { context: new Map(), home: new Map() };
    const fresh = { before, dirty: adopted, stale: true, empty: !adopted, byPerson: false, merging: 0, notBefore: 0 };
    const state = this.#areas.get(area) ?? fresh;
    this.#areas.set(area, state);
    return state;
  }

  #schedule(area: Area, state: AreaState): void {
    if (this.#closed || state.timer) return;
    const start = () => {
      state.timer = undefined;
      if (state.merging > 0) this.#schedule(area, state);
      else void this.#mergeInTurn(area, state);
    };
    state.timer = setTimeout(start, Math.max(BURST_MS, state.notBefore - performance.now()));
  }

  async #mergeInTurn(area: Area, state: AreaState): Promise<void> {
    state.merging++;
    const work = async () => {
      if (this.#closed || !(state.dirty || state.stale)) return;
      const { stale } = state;
      const merged = this.#merge(area, state).catch((error) => {
        // The next page of the origin, or the lane's end, tries again.
        [state.dirty, state.stale] = [true, true];
        const what = `${describe(area)} could not be copied or saved, so a login there may be missing or may not last`;
        if (!this.#closed) this.#tell(`${what}: ${quote(messageOf(error))}`);
      });
      if (stale) state.copying = merged;
      await merged;
    };
    await this.home.inTurn(area, work).finally(() => state.merging--);
  }

  async #merge(area: Area, state: AreaState): Promise<void> {
    const started = performance.now();
    const { before, empty, byPerson } = state;
    Object.assign(state, { dirty: false, stale: false, empty: false, byPerson: false });
    const homeStore = await this.home.store();
    const [inContext, atHome] = await Promise.all([
      empty ? ({ entries: [] } as Contents) : this.#store.read(area, this.#tell),
      homeStore.read(area, this.#tell),
    ]);
    const omitted = [...(inContext.omitted ?? []), ...(atHome.omitted ?? [])];
    for (const omission of omitted) this.#tell(noticeOf(area, omission));
    this.limits.noteOmissions(area, atHome.omitted);

    const now = { context: new Map(inContext.entries), home: new Map(atHome.entries) };
    const context = { now: digestsOf(now.context), before: before.context };
    const home = { now: digestsOf(now.home), before: before.home };
    // The first to be saved wins a conflict, but what the person has just done wins always.
    const [forHome, forContext] =
      this.home.isProfile && !byPerson ? merge(home, context) : merge(context, home).toReversed();
    const isWhole = ([key]: Change) => !omitted.some(({ prefix }) => key.startsWith(prefix));
    const valuesFrom = (source: Digests, changes: Change[] = []) =>
      changes.filter(isWhole).map(([key]): Change => [key, source.get(key) ?? null]);
    const saved = valuesFrom(now.context, forHome).filter((change) => this.limits.maySave(area, change));
    const copied = valuesFrom(now.home, forContext).filter((change) => this.limits.mayCopy(area, change));

    const write = async (store: LoginStore, changes: Change[], held: Digests) =>
      changes.length === 0 ? [] : (await store.write(area, changes, held)).map(digestOf);
    const homeAfter = withChanges(home.now, await write(homeStore, saved, now.home));
    if (saved.length > 0) this.home.changed(area, this);
    if (saved.length > 0) this.home.emit('written', area);
    const contextAfter = withChanges(context.now, await write(this.#store, copied, now.context));
    state.before = { context: contextAfter, home: homeAfter };
    state.notBefore = performance.now() + Math.min(MAX_REST_MS, (performance.now() - started) * REST_FACTOR);
  }

  readonly #tell = (text: string): void => {
    if (!this.#told.has(text)) this.#options.notice(text);
    this.#told.add(text);
  };
}

function digestOf<Value extends string | null>([key, value]: [string, Value]): [string, Value | string] {
  return [key, value && value.length > 200 ? createHash('sha256').update(value, 'utf16le').digest('base64') : value];
}

function digestsOf(entries: Iterable<[string, string]>): Digests {
  return new Map(Array.from(entries, digestOf));
}

function describe(area: Area): string {
  if (area === 'cookies') return 'the cookies';
  const [kind, origin] = partsOf(area);
  return `the ${kind} of ${quote(origin)}`;
}

function noticeOf(area: Area, { why, database }: Omission): string {
  const cause =
    why === 'size' ? 'is too large to be copied or saved' : 'has a key or value that Chrome does not give out';
  return `the database ${quote(database)} in ${describe(area)} ${cause}, so a login that needs it is missing here, or ends with the lane`;
}
