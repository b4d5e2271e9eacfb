import { isElement, shadowRootsOf } from '../tree.ts';

const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
/** A node that keeps changing for this long, such as a clock, is a ticker. Its changes are ignored. */
const TICKER_MS = 600;
const PAUSE_MS = 250;
const KEPT_NODES = 300;

/** Tickers are remembered across calls, so that each one delays only a single step. */
const tickers = new WeakSet<Node>();

/** Watches a document and its shadow roots for DOM changes and scrolling, ignoring tickers. */
export class Mutations {
  readonly roots = new Set<Document | ShadowRoot>();
  /** The number of changes so far. */
  count = 0;
  /** Text or elements were added, removed or changed, and not just attributes. */
  content = false;
  /** Something other than text changed, to which the page may react after the next layout. */
  reshaped = false;
  /** The first few nodes that were added or changed. */
  readonly touched = new Set<Node>();
  onChange?: () => void;
  #streaks = new WeakMap<Node, { since: number; last: number }>();
  readonly #observer = new MutationObserver((records) => records.forEach(this.#record));
  readonly #scrolled = ({ target }: Event) => {
    if (target instanceof Node && this.#counts(target)) this.reshaped = true;
  };

  constructor() {
    this.#watch(document);
    addEventListener('scroll', this.#scrolled, { capture: true, passive: true });
  }

  /** Forgets the previous step's changes. */
  reset(): void {
    this.content = this.reshaped = false;
    this.touched.clear();
    this.#streaks = new WeakMap();
  }

  stop(): void {
    this.#observer.disconnect();
    removeEventListener('scroll', this.#scrolled, { capture: true });
    this.onChange?.();
  }

  readonly #record = ({ type, target, addedNodes, removedNodes }: MutationRecord) => {
    if (!this.#counts(target)) return;
    if (type !== 'attributes') this.content = true;
    if (type === 'attributes' || [...addedNodes, ...removedNodes].some(isElement)) this.reshaped = true;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      if (this.touched.size < KEPT_NODES) this.touched.add(node);
      if (type === 'childList' && isElement(node)) this.#findRoots([node, ...node.querySelectorAll('*')]);
    }
  };

  #counts(node: Node): boolean {
    const now = performance.now();
    const streak = this.#streaks.get(node);
    const since = streak && now - streak.last < PAUSE_MS ? streak.since : now;
    this.#streaks.set(node, { since, last: now });
    if (now - since > TICKER_MS) tickers.add(node);
    if (tickers.has(node)) return false;
    this.count++;
    this.onChange?.();
    return true;
  }

  #watch(root: Document | ShadowRoot): void {
    this.roots.add(root);
    this.#observer.observe(root, EVERYTHING);
    this.#findRoots(root.querySelectorAll('*'));
  }

  #findRoots(elements: ArrayLike<Element>): void {
    for (const root of shadowRootsOf(elements)) if (!this.roots.has(root)) this.#watch(root);
  }
}
