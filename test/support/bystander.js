import { beforeAll, expect } from 'vitest';
import { sharePillion } from './shared.js';

/** A shared Pillion with one more lane on the same site, whose page and script `state` no other lane's fault may affect. */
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
