import { fault, PillionError } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';
import type { OptionSearch } from '../agent/act/choices.ts';
import type { Target } from '../target.ts';
import type { World } from '../world.ts';
import { fill } from './fill.ts';
import type { Hand } from './hand.ts';
import { ON_MAC, strike } from './keyboard.ts';
import { nudge } from './nudge.ts';
import { click } from './pointer.ts';
import { vetField } from './vet.ts';

/** How long a list is given to open or to show a choice, and to fetch the options for a text. */
const OPEN_MS = 1000;
const FETCH_MS = 3000;
const MAX_PAGES = 400;

export async function select(hand: Hand, { world, id: targetId }: Target, values: string[]): Promise<void> {
  const { id, kind, label } = await world.call('openChoice', targetId);
  await vetField(hand, { world, id });
  if (kind === 'native') return selectNative(hand, { world, id }, label, values);
  if (kind === 'suggests') return void (await fill(hand, { world, id }, values.join(',')));
  try {
    for (const value of values) {
      const option = await reachOption(hand, world, value, kind === 'popup');
      if (!option || option.chosen) continue;
      await click(hand, { world, id: option.id });
      if (await hand.until(OPEN_MS, () => world.call('optionTaken', value))) continue;
      throw notTaken(`${label} did not take the option ${quote(value, 80)}`);
    }
    await dropOthers(hand, world, label, values);
  } finally {
    // An open list would cover whatever comes next.
    if (kind === 'popup') await close(hand, world);
  }
}

async function selectNative(hand: Hand, { world, id }: Target, label: string, values: string[]): Promise<void> {
  const token = hand.token(world);
  // On macOS an arrow key opens the list.
  const staged = await world.call('stageOptions', token, id, values, !ON_MAC);
  await nudge(hand, world, token, staged);
  const same = (labels: string[] | undefined) => !labels || labels.join('\n') === staged.labels.join('\n');
  const now = await hand.untilAfter(OPEN_MS / 2, (how) => world[how]('selectedLabels', id), same);
  if (!same(now)) throw notTaken(`the page set ${label} to [${now?.map((each) => quote(each, 80))}] after the choice`);
}

/** Opens the list, types and scrolls, as far as is needed to have the option drawn. */
async function reachOption(hand: Hand, world: World, value: string, popup: boolean): Promise<OptionSearch['option']> {
  const look = () => world.call('findOption', value);
  let seen = await look();
  if (popup && !seen.open) {
    await click(hand, { world, id: seen.id });
    seen = await hand.until(OPEN_MS, look, ({ count, filter }) => count > 0 || filter);
    if (!seen.open && !seen.filter) await strike(hand, 'ArrowDown');
  }
  if (!seen.option && seen.filter) {
    await fill(hand, { world, id: seen.filter }, value);
    seen = await hand.until(FETCH_MS, look, ({ option }) => option);
    if (!seen.option && seen.filter) await fill(hand, { world, id: seen.filter }, '');
  } else if (popup) seen = await hand.until(FETCH_MS, look, ({ count }) => count > 0);
  for (let pages = 0; !seen.option && pages < MAX_PAGES; pages++) {
    if (!(await world.call('pageOptions', pages === 0)) && pages > 0) break;
    await hand.nextFrame(world);
    await world.call('afterTask');
    seen = await look();
  }
  if (!seen.option) seen = await hand.until(OPEN_MS / 2, look, ({ option }) => option);
  return seen.option ?? (await world.call('findOption', value, true)).option;
}

/** In a list of several choices, the values replace what was chosen. */
async function dropOthers(hand: Hand, world: World, label: string, values: string[]): Promise<void> {
  const chosen = async () => (await world.call('chosenOptions')).labels.length;
  for (let id = await world.call('surplusOption', values); id; id = await world.call('surplusOption', values)) {
    const before = await chosen();
    await click(hand, { world, id });
    if ((await hand.until(OPEN_MS, chosen, (now) => now < before)) >= before)
      throw notTaken(`${label} keeps an option that is not among the values`);
  }
  const { labels, several } = await world.call('chosenOptions');
  if (new Set(values).size > 1 && labels.length === 1 && !several)
    throw notTaken(`${label} kept only ${quote(labels[0] ?? '', 80)}`);
}

async function close(hand: Hand, world: World): Promise<void> {
  const isOpen = async () => (await world.call('chosenOptions')).expanded;
  if (!(await isOpen())) return;
  // Escape on a list that is closing by itself would close the dialog around it.
  await hand.nextFrame(world);
  if (await isOpen()) await strike(hand, 'Escape');
}

function notTaken(what: string): PillionError {
  return new PillionError(fault('NO_EFFECT', what, 'see what the page says about it'));
}
