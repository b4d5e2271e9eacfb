import type { Field } from '../../core/walls/measurement.ts';
import type { Plain } from './plain.ts';

/** Describes the document's visible text fields, open shadow roots included, and never their values. Runs in the page. */
export function findFields(isVisible: (element: Element) => boolean, plain: Plain): Field[] {
  const MOST_FIELDS = 40;
  const MOST_CHARACTERS = 400;
  const TYPES = ['password', 'email', 'text', 'tel', 'number'];
  const BUTTONS = 'button, input[type=submit], input[type=button], [role=button]';

  const inputs: HTMLInputElement[] = [];
  const collect = (root: Node) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode() as Element | null; node; node = walker.nextNode() as Element | null) {
      if (node.shadowRoot instanceof ShadowRoot) collect(node.shadowRoot);
      if (node instanceof HTMLInputElement && TYPES.includes(node.type)) inputs.push(node);
    }
  };
  collect(document);
  inputs.sort((a, b) => TYPES.indexOf(a.type) - TYPES.indexOf(b.type));
  const shown: HTMLInputElement[] = [];
  for (const input of inputs) if (shown.length < MOST_FIELDS && isVisible(input)) shown.push(input);

  /** Many sign-ins have no `form`: then it is the nearest box that also holds a button. */
  const formOf = (input: HTMLInputElement): Element => {
    if (input.form) return input.form;
    let box: Element = input;
    while (box !== document.body && !plain(box).querySelector(BUTTONS)) {
      const parent = plain(box).parentElement ?? (plain(box).getRootNode() as Partial<ShadowRoot>).host;
      if (!parent) break;
      box = parent;
    }
    return box;
  };
  const forms = shown.map(formOf);
  const wordsOf = (form: Element) => {
    const buttons = [...plain(form).querySelectorAll(BUTTONS)].slice(0, 5);
    const captions = buttons.map((button) => button.getAttribute('value') ?? button.textContent);
    let text = captions.join(' ');
    const walker = document.createTreeWalker(form, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && text.length < MOST_CHARACTERS; node = walker.nextNode())
      if (node.parentElement && plain(node.parentElement).checkVisibility())
        text = `${text} ${node.nodeValue?.trim()}`.trim();
    return text.slice(0, MOST_CHARACTERS);
  };
  const words = new Map([...new Set(forms)].map((form) => [form, wordsOf(form)]));

  return shown.map((input, index) => {
    const form = forms[index] ?? input;
    const names = [input.name, input.id, input.placeholder, input.ariaLabel, input.labels?.[0]?.textContent];
    return {
      type: input.type,
      autocomplete: (input.getAttribute('autocomplete') ?? '').toLowerCase().slice(0, 100),
      names: names.join(' ').slice(0, 300),
      form: words.get(form) ?? '',
      passwords: shown.filter(({ type }, other) => type === 'password' && forms[other] === form).length,
    };
  });
}
