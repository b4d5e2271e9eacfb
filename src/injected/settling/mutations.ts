import { isElement, shadowRootsOf } from '../tree.ts';

const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
/** What keeps changing for longer than an effect would is a ticker. */
const TICKER_MS = 600;
const PAUSE_MS = 250;
const KEPT_NODES = 300;

/** Known from earlier calls too, so that each is waited for only once. */
const tickers = new WeakSet<Node>();

/** What changes in a document and its shadow roots, less its tickers. */
export class Mutations {
  readonly roots = new Set<Document | ShadowRoot>();
  /** Grows with every change. */
  count = 0;
  /** Text or elements came or went, and not just attributes. */
  content = false;
  /** Something other than text changed, which the page may answer once it is laid out. */
  reshaped = false;
  /** The first few nodes that came or changed. */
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

  /** Starts afresh, for the next step. */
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
