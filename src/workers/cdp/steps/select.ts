import { codedError, type PillionError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import { platform } from '../../../platform/index.ts';
import { checkFieldAllowed } from '../page/input/check-input-allowed.ts';
import { applyStaged, pressKey } from '../page/input/keyboard.ts';
import { withFocusTarget } from '../page/input/locate.ts';
import { click } from '../page/input/pointer.ts';
import type { StepInput } from '../page/input/step-input.ts';
import type { Target } from '../page/target.ts';
import type { InjectedScript } from '../targets/injected-script.ts';
import { fill } from './fill.ts';
import { inputStep } from './step-handler.ts';

/** How long a list may take to open or show a choice, and to fetch its options. */
const OPEN_MS = 1000;
const FETCH_MS = 3000;
const MAX_PAGES = 400;

export const selectStep = inputStep((input, step) =>
  withFocusTarget(input, step, (target) => select(input, target, step.values ?? [])),
);

async function select(input: StepInput, { injected, id: targetId }: Target, values: string[]): Promise<void> {
  const { id, kind, label } = await injected.call('openChoice', targetId);
  await checkFieldAllowed(input, { injected, id });
  if (kind === 'native') return selectNative(input, { injected, id }, label, values);
  if (kind === 'suggests') return void (await fill(input, { injected, id }, values.join(',')));
  try {
    for (const value of values) {
      const option = await reachOption(input, injected, value, kind === 'popup');
      if (!option || option.chosen) continue;
      await click(input, { injected, id: option.id });
      if (await input.until(OPEN_MS, () => injected.call('optionTaken', value))) continue;
      throw notTaken(`${label} did not take the option ${quote(value, 80)}`);
    }
    await dropOthers(input, injected, label, values);
  } finally {
    // An open list would cover whatever comes next.
    if (kind === 'popup') await close(input, injected);
  }
}

async function selectNative(input: StepInput, { injected, id }: Target, label: string, values: string[]) {
  const token = input.token(injected);
  const staged = await injected.call('stageOptions', token, id, values, !platform.arrowKeyOpensSelect);
  await applyStaged(input, injected, token, staged);
  const same = (labels: string[] | undefined) => !labels || labels.join('\n') === staged.labels.join('\n');
  const now = await input.untilAfter(OPEN_MS / 2, (how) => injected[how]('selectedLabels', id), same);
  if (!same(now)) throw notTaken(`the page set ${label} to [${now?.map((each) => quote(each, 80))}] after the choice`);
}

/** Opens the list, types and scrolls, as far as is needed to have the option drawn. */
async function reachOption(input: StepInput, injected: InjectedScript, value: string, popup: boolean) {
  const look = () => injected.call('findOption', value);
  let seen = await look();
  if (popup && !seen.open) {
    await click(input, { injected, id: seen.id });
    seen = await input.until(OPEN_MS, look, ({ count, filter }) => count > 0 || filter);
    if (!seen.open && !seen.filter) await pressKey(input, 'ArrowDown');
  }
  if (!seen.option && seen.filter) {
    await fill(input, { injected, id: seen.filter }, value);
    seen = await input.until(FETCH_MS, look, ({ option }) => option);
    if (!seen.option && seen.filter) await fill(input, { injected, id: seen.filter }, '');
  } else if (popup) seen = await input.until(FETCH_MS, look, ({ count }) => count > 0);
  for (let pages = 0; !seen.option && pages < MAX_PAGES; pages++) {
    if (!(await injected.call('pageOptions', pages === 0)) && pages > 0) break;
    await input.nextFrame(injected);
    await injected.call('afterTask');
    seen = await look();
  }
  if (!seen.option) seen = await input.until(OPEN_MS / 2, look, ({ option }) => option);
  return seen.option ?? (await injected.call('findOption', value, true)).option;
}

/** In a multiple-choice list, deselects the options that are not among the values. */
async function dropOthers(input: StepInput, injected: InjectedScript, label: string, values: string[]): Promise<void> {
  const chosen = async () => (await injected.call('chosenOptions')).labels.length;
  for (let id = await injected.call('surplusOption', values); id; id = await injected.call('surplusOption', values)) {
    const before = await chosen();
    await click(input, { injected, id });
    if ((await input.until(OPEN_MS, chosen, (now) => now < before)) >= before)
      throw notTaken(`${label} keeps an option that is not among the values`);
  }
  const { labels, several } = await injected.call('chosenOptions');
  if (new Set(values).size > 1 && labels.length === 1 && !several)
    throw notTaken(`${label} kept only ${quote(labels[0] ?? '', 80)}`);
}

async function close(input: StepInput, injected: InjectedScript): Promise<void> {
  const isOpen = async () => (await injected.call('chosenOptions')).expanded;
  if (!(await isOpen())) return;
  // Escape on a list that is closing by itself would close the dialog around it.
  await input.nextFrame(injected);
  if (await isOpen()) await pressKey(input, 'Escape');
}

function notTaken(what: string): PillionError {
  return codedError('NO_EFFECT', what, 'see what the page says about it');
}
