import { type Content, type Part, partsIn, rawText } from '../../../../core/page/content.ts';
import { count, quote } from '../../../../core/text.ts';

// A table's links to edit, delete or sort can cost ten times as much as its data. They are for clicking, which needs
// no address. Nor is an icon's file of any use beside its words.

/** A path and parameters of up to this length are cheap, and often tell the row's id. */
const SHORT_ADDRESS = 40;
const LONG_PARAMETERS = 60;
const MIN_REPEATS = 5;
/** With fewer than this, the line that says what is left out would cost about as much as it saves. */
const MIN_OMITTED = 10;
const MAX_EXAMPLES = 3;

/** Removes the addresses that crowd the contents, and gives the head's line that says so. */
export function omitAddresses(contents: Content[]): string[] {
  const links = partsIn(contents, 'table').flatMap(crowdingLinks);
  const icons = partsIn(contents, 'icon').filter(({ value, kids }) => value && kids.length > 0);
  if (links.length + icons.length < MIN_OMITTED) return [];
  for (const part of [...links, ...icons]) part.value = undefined;

  const commonest = [...groupByLabel(links)].filter(([label]) => label).sort(([, a], [, b]) => b.length - a.length);
  const examples = commonest.slice(0, MAX_EXAMPLES).map(([label]) => quote(label, 40));
  const what = [
    links.length > 0 &&
      `${count(links.length, 'link')} in tables${examples.length > 0 ? ` (${examples.join(', ')})` : ''}`,
    icons.length > 0 && count(icons.length, 'icon'),
  ];
  return [`omitted the addresses of ${what.filter(Boolean).join(' and ')} -- a query or saveTo gives them`];
}

function crowdingLinks({ kids }: Part): Part[] {
  return [...groupByLabel(partsIn(kids, 'link')).values()].flatMap((group) => {
    const seen = new Set<string>();
    return group.filter(({ value = '' }) => {
      const { pathname = '', search = '' } = URL.parse(value) ?? {};
      const again = seen.has(value);
      seen.add(value);
      if (search.length > LONG_PARAMETERS) return true;
      return group.length >= MIN_REPEATS && (again || pathname.length + search.length > SHORT_ADDRESS);
    });
  });
}

function groupByLabel(parts: Part[]): Map<string, Part[]> {
  const groups = new Map<string, Part[]>();
  for (const part of parts) {
    const label = rawText(part.kids).replace(/\s+/g, ' ').trim();
    if (!groups.get(label)?.push(part)) groups.set(label, [part]);
  }
  return groups;
}
