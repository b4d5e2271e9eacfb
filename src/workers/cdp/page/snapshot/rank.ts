/** Removes case and accents, which a query should not have to match. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[\u0080-\uffff]/.test(lower) ? lower.normalize('NFKD').replace(/[\u0300-\u036f]/g, '') : lower;
}

const WORD = /[\p{L}\p{N}]/u;
const MAX_TERMS = 16;

/**
 * Gives the indexes of the texts that match a query, best first. Rare words count for more than common ones, and whole
 * words for more than parts. A text also scores for the words in its group, so "Edit 1024" finds that row's button.
 */
export function rank(query: string, texts: string[], groups: number[] = []): number[] {
  const phrase = fold(query).trim();
  // An accent alone folds to '', on which `strength` would loop for ever.
  if (!phrase) return [];
  const words = phrase.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [phrase];
  const folded = texts.map(fold);
  const scores = new Float64Array(texts.length);
  const groupScores = new Float64Array(texts.length);

  for (const term of [...new Set(words)].slice(0, MAX_TERMS)) {
    const strengths = folded.map((text) => strength(text, term));
    const weight = Math.log(1 + texts.length / (strengths.filter(Boolean).length || 1));
    const holding = new Set(groups.filter((group, index) => group >= 0 && strengths[index]));
    strengths.forEach((found, index) => {
      if (found) scores[index] = (scores[index] ?? 0) + weight * found;
      else if (holding.has(groups[index] ?? -1)) groupScores[index] = (groupScores[index] ?? 0) + weight * 0.6;
    });
  }

  const scored = folded.flatMap((text, index) => {
    if (!scores[index]) return [];
    const bonus = text.startsWith(`${phrase}\n`) || text === phrase ? 2 : text.includes(phrase) ? 1.5 : 1;
    return [{ index, score: ((scores[index] ?? 0) + (groupScores[index] ?? 0)) * bonus }];
  });
  scored.sort((a, b) => b.score - a.score);
  // Beside a good match, those that share only a common word are noise.
  const floor = (scored[0]?.score ?? 0) / 4;
  return scored.filter(({ score }) => score >= floor).map(({ index }) => index);
}

function strength(text: string, term: string): number {
  const stem = term.length > 3 ? term.replace(/s$/, '') : term;
  let best = 0;
  for (let at = text.indexOf(stem); at >= 0 && best < 1; at = text.indexOf(stem, at + 1)) {
    const starts = !WORD.test(text[at - 1] ?? '');
    const rest = text.slice(at + stem.length, at + stem.length + 2).replace(/^s/, '');
    // Inside a Latin word or a number, a short term is a coincidence.
    const inside = /^[a-z0-9]{1,3}$/.test(term) ? 0 : 0.4;
    best = Math.max(best, starts ? (WORD.test(rest[0] ?? '') ? 0.6 : 1) : inside);
  }
  return best;
}
