// While a line is being written, the white space that it must keep is spelt with two of Unicode's noncharacters, which
// are set aside for such use. All other white space can then be collapsed in one pass.

const [SPACE, TAB] = ['\ufdd0', '\ufdd1'];

export function keepSpaces(text: string): string {
  return text.replaceAll(' ', SPACE).replaceAll('\t', TAB);
}

export function restoreSpaces(text: string): string {
  return text.replaceAll(SPACE, ' ').replaceAll(TAB, '\t');
}

export function tidy(line: string): string {
  return line
    .replace(/(?<![\ufdd0\ufdd1])[\ufdd0\ufdd1]+$/gm, '')
    .replace(/ {2,}/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
