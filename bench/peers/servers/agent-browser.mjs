import fs from 'node:fs';
import { installed } from './installed.mjs';

/** agent-browser's MCP mode. Its `interactive` snapshot is smaller, for it leaves out plain text. */
export function agentBrowser({ interactive }) {
  return {
    launch({ browser, client, defaultTools }) {
      // The native program, without the Node wrapper in front of it. No install script has made it executable.
      const command = installed(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
      fs.chmodSync(command, 0o755);
      return {
        command,
        // The default tools lack `batch`, its fastest way to fill in a form.
        args: ['mcp', '--tools', defaultTools ? 'core' : 'all'],
        env: {
          AGENT_BROWSER_EXECUTABLE_PATH: browser,
          AGENT_BROWSER_SESSION: `client${client}`,
          AGENT_BROWSER_NO_VERSION_CHECK: '1',
        },
      };
    },
    find: (snapshot, role, name) => snapshot.match(`- ${role} " ?${name}[^"]*" \\[[^\\]]*\\bref=(\\w+)`)?.[1],
    drive: (connection) => drive(connection, interactive),
  };
}

function drive({ call }, interactive) {
  const tool = (name, args) => call(`agent_browser_${name}`, args);
  /** No action's reply shows the page. */
  const act = async (name, args) => void (await tool(name, args));
  return {
    go: (url) => act('open', { url }),
    snapshot: async () => (await tool('snapshot', { interactive, compact: true })).text,
    click: (ref) => act('click', { selector: `@${ref}` }),
    fillForm: (fields, submit) =>
      act('batch', { commands: [...fields.map(commandOf), ['click', `@${submit}`]], bail: true, omitCommand: true }),
    waitFor: (text) => act('wait_for_text', { text }),
    evaluate: async (script) => JSON.parse((await tool('eval', { script })).text.split('\n\nwarning: ')[0]),
    screenshot: async () => (await tool('screenshot')).image,
  };
}

function commandOf({ ref, role, value }) {
  return role === 'checkbox' ? ['check', `@${ref}`] : [role === 'combobox' ? 'select' : 'fill', `@${ref}`, value];
}
