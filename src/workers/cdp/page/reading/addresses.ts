import { type Content, type Part, partsIn, rawText } from '../../../../core/page/content.ts';
import { quote } from '../../../../core/text.ts';

// A table's links to edit, delete or sort can cost ten times as much as its data. They are for clicking, which needs
// no address.

/** A path and parameters of up to this length are cheap, and often tell the row's id. */
const SHORT_ADDRESS = 40;
const LONG_PARAMETERS = 60;
const MIN_REPEATS = 5;
/** With fewer than this, the line that says what is left out would cost about as much as it saves. */
const MIN_OMITTED = 10;
const MAX_EXAMPLES = 3;

/** Removes the addresses that crowd the tables among the contents, and gives the head's line that says so. */
export function omitAddresses(contents: Content[]): string[] {
  const omitted = partsIn(contents, 'table').flatMap(crowdingIn);
  if (omitted.length < MIN_OMITTED) return [];
  for (const part of omitted) part.value = undefined;
  const counts = countLabels(omitted);
  const commonest = [...counts].filter(([label]) => label).sort(([, a], [, b]) => b - a);
  const examples = commonest.slice(0, MAX_EXAMPLES).map(([label]) => quote(label, 40));
  const which = examples.length > 0 ? `, such as ${examples.join(', ')}` : '';
  return [`omitted ${omitted.length} addresses in tables${which} -- a query for a row, or saveTo, gives them`];
}

function crowdingIn({ kids }: Part): Part[] {
  const [links, icons] = [partsIn(kids, 'link'), partsIn(kids, 'icon').filter(({ value }) => value)];
  const [linkCounts, iconCounts] = [countLabels(links), countLabels(icons)];
  const repeats = (part: Part, counts: Map<string, number>) => (counts.get(labelOf(part)) ?? 0) >= MIN_REPEATS;
  const crowds = (link: Part) => {
    const { pathname = '', search = '' } = URL.parse(link.value ?? '') ?? {};
    if (search.length > LONG_PARAMETERS) return true;
    return pathname.length + search.length > SHORT_ADDRESS && repeats(link, linkCounts);
  };
  return [...links.filter(crowds), ...icons.filter((icon) => repeats(icon, iconCounts))];
}

function countLabels(parts: Part[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const label of parts.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

function labelOf({ kids }: Part): string {
  return rawText(kids).replace(/\s+/g, ' ').trim();
}
