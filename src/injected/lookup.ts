/** The set of some space-separated words. */
export function setOf(words: string): Set<string> {
  return new Set(words.split(' '));
}

/** Builds a look-up table from groups. Each of a group's space-separated words maps to the name of that group. */
export function groupsOf<Name extends string>(groups: Record<Name, string>): Map<string, Name> {
  const names = Object.keys(groups) as Name[];
  return new Map(names.flatMap((name) => groups[name].split(' ').map((word) => [word, name] as const)));
}
