import fs from 'node:fs';
import path from 'node:path';
import browserProtocol from 'devtools-protocol/json/browser_protocol.json';
import jsProtocol from 'devtools-protocol/json/js_protocol.json';
import { expect, test } from 'vitest';
import { root } from '../../../support/pillion.js';

/** What CDP has deprecated and Pillion still names, with the reason. */
const STILL_NEEDED = {
  'Browser.grantPermissions': 'Playwright sends it',
  'Console.disable': 'pages can sense Runtime, which replaces it',
  'Console.enable': 'the same',
  'Console.messageAdded': 'the same',
  'Emulation.setVisibleSize': "nothing else sizes a tab's view apart from what it emulates",
  'IO.resolveBlob': "nothing else reads the bytes that Chrome's PDF viewer holds as a stream",
  'Page.frameScheduledNavigation': 'nothing else tells of a refresh before it is due',
};

test('the source names no deprecated command or event of CDP but those that it still needs', () => {
  const source = fs
    .readdirSync(path.join(root, 'src'), { recursive: true })
    .flatMap((name) => (name.endsWith('.ts') ? fs.readFileSync(path.join(root, 'src', name), 'utf8') : []))
    .join();
  const deprecated = [...browserProtocol.domains, ...jsProtocol.domains].flatMap((domain) =>
    [...domain.commands, ...(domain.events ?? [])]
      .filter((member) => member.deprecated || domain.deprecated)
      .map(({ name }) => `${domain.domain}.${name}`),
  );
  expect(deprecated.filter((name) => source.includes(`'${name}'`)).sort()).toEqual(Object.keys(STILL_NEEDED));
});
