import fs from 'node:fs';
import path from 'node:path';
import { installed } from './installed.mjs';

/** Playwright MCP, without its 500 ms wait after each action and its echo of generated code. */
export const playwright = {
  launch({ folder, browser, viewport }) {
    const file = path.join(folder, 'playwright.json');
    const launchOptions = { executablePath: browser, headless: true, chromiumSandbox: process.getuid() !== 0 };
    const config = {
      browser: { browserName: 'chromium', isolated: true, launchOptions, contextOptions: { viewport } },
      codegen: 'none',
      timeouts: { settle: 0 },
    };
    fs.writeFileSync(file, JSON.stringify(config));
    return { command: process.execPath, args: [installed('@playwright/mcp/cli.js'), '--config', file] };
  },

  find: (snapshot, role, name) => snapshot.match(`- ${role} "${name}.*?\\[ref=(\\w+)\\]`)?.[1],

  drive({ call, readFile }) {
    const tool = (name, args) => call(`browser_${name}`, args);
    /** An action's reply links to a file that holds the snapshot. */
    async function act(name, args) {
      const { text } = await tool(name, args);
      const snapshot = sectionOf(text, 'Snapshot');
      const file = snapshot?.match(/^- \[Snapshot\]\((.*)\)/)?.[1];
      if (file) return { page: () => `${text}\n${readFile(file)}` };
      return snapshot ? { page: text } : undefined;
    }
    const click = (target) => act('click', { target });
    return {
      go: (url) => act('navigate', { url }),
      snapshot: async () => (await tool('snapshot')).text,
      click,
      async fillForm(fields, submit) {
        const fieldOf = ({ ref, role, name, value }) => ({ name, target: ref, type: role, value: String(value) });
        await tool('fill_form', { fields: fields.map(fieldOf) });
        return click(submit);
      },
      waitFor: (text) => act('wait_for', { text }),
      async evaluate(expression) {
        const { text } = await tool('evaluate', { function: `async () => (${expression})` });
        return JSON.parse(sectionOf(text, 'Result'));
      },
      screenshot: async () => (await tool('take_screenshot', { type: 'png', scale: 'css' })).image,
    };
  },
};

function sectionOf(text, title) {
  const section = text.split(/^### /m).find((part) => part.startsWith(`${title}\n`));
  return section?.slice(title.length + 1);
}
