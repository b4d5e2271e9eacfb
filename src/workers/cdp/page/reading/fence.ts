/** The page's content between two lines that hold a word which it does not, and could not have foreseen. */
export function fence(content: string, randomWord: () => string): string {
  let name: string;
  do name = `page-${randomWord()}`;
  while (content.includes(name));
  return `<${name}>\n${content}${content && '\n'}</${name}>`;
}
