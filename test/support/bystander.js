import { beforeAll, expect } from 'vitest';
import { sharePillion } from './shared.js';

/** Like `sharePillion`, with an extra lane. Tests check that a fault in their own lane leaves its page and `state` alone. */
export function shareWithScriptingBystander(display) {
  const pages = {
    '/': `<title>Home</title><button onclick="document.title = confirm('Sure?')">ask</button>`,
    '/never': () => {},
  };
  const shared = sharePillion(pages, { PILLION_DISPLAY: display });
  let bystander;
  beforeAll(async () => {
    bystander = await shared.agent.lane();
    await bystander.go(shared.site.url());
    await bystander.run('state.kept = true');
  });
  return Object.assign(shared, {
    async expectBystanderUnharmed() {
      expect(await bystander.run('return [await page.title(), state.kept]')).toEqual(['Home', true]);
    },
  });
}
