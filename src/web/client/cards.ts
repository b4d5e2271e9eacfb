import type { ListedOption, PosedQuestion } from '../../core/viewer/question.ts';
import { MAX_TEXT } from '../../core/viewer/updates.ts';

const LIST_ROWS = 12;

export type Field = HTMLInputElement | HTMLSelectElement;

interface Card {
  title: string;
  text?: string;
  fields?: Field[];
  /** The words on the two buttons. One with none is left out. */
  yes?: string;
  no?: string;
}

/** The words and fields with which a question is asked. */
export function cardFor(question: PosedQuestion): Card {
  const { site } = question;
  const both = { yes: 'OK', no: 'Dismiss' };
  switch (question.kind) {
    case 'alert':
      return { title: `${site} says`, text: question.message, yes: 'OK' };
    case 'confirm':
      return { title: `${site} asks`, text: question.message, ...both };
    case 'prompt': {
      const fields = [input('Answer', { value: question.offer })];
      return { title: `${site} asks`, text: question.message, fields, ...both };
    }
    case 'beforeunload':
      return { title: `Leave ${site}?`, text: 'What you entered may not be saved.', yes: 'Leave', no: 'Stay' };
    case 'signIn': {
      const realm = question.realm && `The site calls this “${question.realm}”.`;
      const text = question.again ? 'That name or password was not accepted. Try again.' : realm;
      const fields = [input('Username', { autocapitalize: 'off' }), input('Password', { type: 'password' })];
      return { title: `Sign in to ${site}`, text, fields, yes: 'Sign in', no: 'Dismiss' };
    }
    case 'options': {
      const title = question.label || 'Choose one';
      return { title, fields: [list(title, question.options, question.chosen)] };
    }
    case 'value': {
      const title = question.label || 'Choose a value';
      return { title, fields: [input(title, question.input)], ...both };
    }
    case 'files': {
      const what = question.several ? 'files' : 'a file';
      return {
        title: `${site} asks for ${what}`,
        text: 'You can also drop it here.',
        yes: `Choose ${what}`,
        no: 'Dismiss',
      };
    }
  }
}

function input(name: string, more: Partial<HTMLInputElement>): HTMLInputElement {
  const plain = { ariaLabel: name, placeholder: name, autocomplete: 'off', spellcheck: false, maxLength: MAX_TEXT };
  return Object.assign(document.createElement('input'), plain, more);
}

function list(name: string, options: ListedOption[], chosen: number): HTMLSelectElement {
  const select = document.createElement('select');
  let parent: HTMLSelectElement | HTMLOptGroupElement = select;
  for (const [index, { label, group, disabled }] of options.entries()) {
    if (group === undefined) parent = select;
    else if (group !== options[index - 1]?.group) {
      parent = select.appendChild(Object.assign(document.createElement('optgroup'), { label: group }));
    }
    parent.append(Object.assign(new Option(label, String(index)), { disabled }));
  }
  const size = Math.min(Math.max(select.querySelectorAll('*').length, 2), LIST_ROWS);
  return Object.assign(select, { ariaLabel: name, size, selectedIndex: chosen });
}
