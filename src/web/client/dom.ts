/** The page's element with this id, which must be of this kind. */
export function element<Kind extends Element>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/** Sets an element's text. Text from agents and pages must never be inserted as HTML. */
export function write(id: string, text: string): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

export interface Choice {
  key: string;
  text: string;
  chosen: boolean;
}

/** Keeps a row of buttons in step with a list. Buttons are reused, so that an update cannot swallow a click. */
export function showChoices(row: HTMLElement, choices: Choice[]): void {
  const old = new Map([...row.querySelectorAll('button')].map((button) => [button.value, button]));
  for (const { key, text, chosen } of choices) {
    const button = old.get(key) ?? row.appendChild(document.createElement('button'));
    old.delete(key);
    Object.assign(button, { type: 'button', value: key, title: text, ariaPressed: String(chosen) });
    if (button.textContent !== text) button.textContent = text;
  }
  for (const button of old.values()) button.remove();
}

export function onChoice(row: HTMLElement, choose: (key: string) => void): void {
  row.addEventListener('click', ({ target }) => target instanceof HTMLButtonElement && choose(target.value));
}
