import { installed } from './installed.mjs';

/** chrome-devtools-mcp. Its actions are asked for the snapshot in their reply, which saves a call. */
export const devtools = {
  launch: ({ browser, viewport }) => ({
    command: process.execPath,
    args: [
      installed('chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js'),
      '--isolated',
      '--headless=true',
      `--executable-path=${browser}`,
      `--viewport=${viewport.width}x${viewport.height}`,
      // With one client for each server, its schemas need no page id.
      '--no-page-id-routing',
      '--no-usage-statistics',
      '--no-performance-crux',
    ],
    env: { CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
  }),

  find: (snapshot, role, name) => snapshot.match(`uid=(\\S+) ${role} " ?${name}`)?.[1],

  drive({ call }) {
    async function act(name, args) {
      const { text } = await call(name, args);
      return text.includes('## Latest page snapshot') ? { page: text } : undefined;
    }
    const click = (uid) => act('click', { uid, includeSnapshot: true });
    return {
      go: (url) => act('navigate_page', { type: 'url', url }),
      snapshot: async () => (await call('take_snapshot')).text,
      click,
      async fillForm(fields, submit) {
        await call('fill_form', { elements: fields.map(({ ref, value }) => ({ uid: ref, value: String(value) })) });
        return click(submit);
      },
      waitFor: (text) => act('wait_for', { text: [text], visible: true }),
      async evaluate(expression) {
        const args = { function: `async () => (${expression})`, waitForStableDom: false };
        return JSON.parse((await call('evaluate_script', args)).text.match(/```json\n(.*)\n```/s)[1]);
      },
      screenshot: async () => (await call('take_screenshot')).image,
    };
  },
};
