import { codedError, faultOf, ignoreCodes, PillionError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import { platform } from '../../../platform/index.ts';
import { checkFieldAllowed } from '../page/input/check-input-allowed.ts';
import { applyStaged, pressKey } from '../page/input/keyboard.ts';
import { withFocusTarget } from '../page/input/locate.ts';
import { click } from '../page/input/pointer.ts';
import type { CallKind, Recheck, StepInput } from '../page/input/step-input.ts';
import type { Target } from '../page/target.ts';
import type { InjectedScript } from '../targets/injected-script.ts';
import { fill } from './fill.ts';
import { stateStep } from './step-handler.ts';

/** How long a list may take to open or show a choice, and to fetch its options. */
const OPEN_MS = 1000;
const FETCH_MS = 3000;
const CLOSE_MS = 250;
const MAX_PAGES = 400;
const MAX_TRIES = 8;

export const selectStep = stateStep(async (input, step) => {
  // A page that keeps rendering its form anew may replace the control at any point, so the step starts again.
  for (let tries = 1; ; tries++) {
    try {
      return await withFocusTarget(input, step, (target) => select(input, target, step.values ?? [], tries === 1));
    } catch (error) {
      if (faultOf(error).code !== 'STALE_REF' || tries === MAX_TRIES) throw error;
    }
  }
});

async function select(
  input: StepInput,
  target: Target,
  values: string[],
  byKey: boolean,
): Promise<Recheck | undefined> {
  const { injected } = target;
  const { id, kind, label } = await injected.call('openChoice', target.id);
  await checkFieldAllowed(input, { injected, id });
  if (kind === 'suggests') return fill(input, { injected, id }, values.join(','));
  if (kind === 'native') {
    const token = input.token(injected);
    const staged = await injected.call('stageOptions', token, id, values, byKey && !platform.arrowKeyOpensSelect);
    await applyStaged(input, injected, token, staged);
    return requireSelected(input, target, label, staged.labels);
  }
  try {
    for (const value of values) await choose(input, injected, label, value, kind === 'popup');
    await dropOthers(input, injected, label, values);
  } catch (error) {
    // The next try goes on with the open list.
    if (kind === 'popup' && faultOf(error).code !== 'STALE_REF') await close(input, injected);
    throw error;
  }
  // An open list would cover whatever comes next, and some lists apply their choices only as they close.
  if (kind === 'popup') await close(input, injected);
  return undefined;
}

async function requireSelected(input: StepInput, { injected, id }: Target, label: string, wanted: string[]) {
  const check = async (how: CallKind = 'call') => {
    const now = await injected[how]('selectedLabels', id);
    if (!now || now.join('\n') === wanted.join('\n')) return undefined;
    return notTaken(`the page set ${label} to [${now.map((each) => quote(each, 80))}] after the choice`).fault;
  };
  const fault = await input.untilAfter(OPEN_MS / 2, check, (found) => !found);
  if (fault) throw new PillionError(fault);
  return check;
}

async function choose(input: StepInput, injected: InjectedScript, label: string, value: string, popup: boolean) {
  // A first click takes the tick away if the option was chosen already and nothing showed that for certain.
  for (let clicks = 0; clicks < 2; clicks++) {
    const option = await reachOption(input, injected, value, popup);
    if (!option || option.chosen) return;
    await click(input, { injected, id: option.id });
    const taken = await input.until(OPEN_MS, () => injected.call('optionTaken', value));
    if (taken === true) return;
    if (!taken) break;
  }
  throw notTaken(`the option ${quote(value, 80)} was clicked, and ${label} does not show it as chosen`);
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
  const look = () => injected.call('chosenOptions');
  if (!(await look()).open) return;
  // Escape on a list that is closing by itself would close the dialog around it.
  if (!(await input.until(CLOSE_MS, look, ({ open }) => !open)).open) return;
  await pressKey(input, 'Escape');
  const { id, open } = await input.until(OPEN_MS / 2, look, (now) => !now.open);
  if (open) await click(input, { injected, id }).catch(ignoreCodes('COVERED', 'NOT_VISIBLE', 'STALE_REF'));
}

function notTaken(what: string): PillionError {
  return codedError('NO_EFFECT', what, 'see what the page says about it');
}
