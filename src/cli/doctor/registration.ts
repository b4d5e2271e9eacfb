import { built } from '../../actors/paths.ts';
import { platform } from '../../platform/index.ts';

/** How to register this install with MCP clients. Paths are absolute, since a client may not have the shell's PATH. */
export function registration(): string {
  const server = { command: process.execPath, args: [built('pillion.js'), 'serve'] };
  const line = [server.command, ...server.args].map(shellWord).join(' ');
  const ways = {
    'Claude Code': `claude mcp add --scope user pillion -- ${line}`,
    'Claude Code, with the skill, for one session': `claude --plugin-dir ${shellWord(built('..'))}`,
    Codex: `codex mcp add pillion -- ${line}`,
    'Cursor (~/.cursor/mcp.json), Gemini CLI (~/.gemini/settings.json), Claude Desktop (claude_desktop_config.json)':
      JSON.stringify({ mcpServers: { pillion: server } }),
    'VS Code (.vscode/mcp.json)': JSON.stringify({ servers: { pillion: { type: 'stdio', ...server } } }),
  };
  const head = "To register it with a client (put any PILLION_ variables in the client's own settings too):";
  return [head, ...Object.entries(ways).map(([client, how]) => `\n  ${client}\n    ${how}`)].join('\n');
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : platform.shellQuote(word);
}
