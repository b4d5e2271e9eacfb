import { briefCache } from '../brief-cache.ts';
import { shadowOf } from '../tree.ts';

// Asking for a pseudo-element's style is slow, so the style sheets say first which elements are worth asking about.

const PSEUDO = /::(?:before|after|marker)/g;
/** A selector with one of these does not mean the same to `querySelectorAll` as it does in its style sheet. */
const NEEDS_ITS_SHEET = /:host|:scope|(?<!\\)&/;
/** These values of `content` draw nothing, or only a glyph of an icon font. */
const NO_TEXT = /^(|none|normal|"[\s\p{Co}]*")$/u;
/** An icon font has thousands of rules with such content. */
const GLYPH = /^"\p{Co}"$/u;

/** Whether a style sheet may give text to one of an element's pseudo-elements, or change a counter in one. */
export function mayGenerateText(element: Element): boolean {
  const candidates = candidatesIn(element.getRootNode());
  // A shadow root's host and its slotted elements are also styled from inside that root.
  return candidates === 'all' || candidates.has(element) || !!shadowOf(element) || isSlotted(element);
}

function isSlotted({ parentElement }: Element): boolean {
  return !!parentElement && !!shadowOf(parentElement);
}

const candidatesIn = briefCache((root: Node): Set<Element> | 'all' => {
  if (!(root instanceof Document || root instanceof ShadowRoot)) return 'all';
  try {
    const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOfSheet);
    if (selectors.some((selector) => NEEDS_ITS_SHEET.test(selector))) return 'all';
    // Chrome's own style sheet gives `q` its quotes, and a part is styled from outside its root.
    return new Set(root.querySelectorAll(['q', '[part]', ...selectors].join()));
  } catch (error) {
    // The rules of a sheet from another origin cannot be read, and a selector may need its sheet's namespaces.
    if (error instanceof DOMException && /^(Security|Syntax|InvalidAccess)Error$/.test(error.name)) return 'all';
    throw error;
  }
});

const selectorsOfSheet = briefCache((sheet: CSSStyleSheet) => selectorsIn(sheet.cssRules));

/** The selectors of the elements whose pseudo-elements get text. `outer` is that of the rule that these are nested in. */
function selectorsIn(rules: CSSRuleList, outer?: string): string[] {
  return relevantRules(rules).flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOfSheet(rule.styleSheet) : [];
    const own = rule instanceof CSSStyleRule ? rule.selectorText.replace(PSEUDO, ':is(*)') : undefined;
    const selector = (outer && own?.replace(/(?<!\\)&/g, () => `:is(${outer})`)) ?? own ?? outer;
    const inner = 'cssRules' in rule ? selectorsIn(rule.cssRules as CSSRuleList, selector) : [];
    return selector && 'style' in rule && givesText(rule.style as CSSStyleDeclaration) ? [selector, ...inner] : inner;
  });
}

function givesText(style: CSSStyleDeclaration): boolean {
  return !NO_TEXT.test(style.content) || !!(style.counterIncrement || style.counterReset || style.counterSet);
}

const sifted = new WeakMap<CSSRuleList, { length: number; last: CSSRule | null; relevant: CSSRule[] }>();

/** The rules that may give a pseudo-element text, or hold others. A list is sifted again only if it has changed. */
function relevantRules(rules: CSSRuleList): CSSRule[] {
  const { length } = rules;
  const last = rules.item(length - 1);
  const known = sifted.get(rules);
  if (known?.length === length && known.last === last) return known.relevant;
  const relevant = [...rules].filter((rule) => {
    if (!(rule instanceof CSSStyleRule)) return !(rule instanceof CSSKeyframesRule);
    return rule.cssRules.length > 0 || (rule.selectorText.search(PSEUDO) >= 0 && !GLYPH.test(rule.style.content));
  });
  sifted.set(rules, { length, last, relevant });
  return relevant;
}
