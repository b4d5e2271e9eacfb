import type { Tool } from './define-tool.ts';
import { browserStatus } from './tools/browser-status.ts';
import { hideBrowser, showBrowser } from './tools/handoff.ts';
import { destroyLane, openLane, setTtl } from './tools/lanes.ts';
import { pageTools } from './tools/page-tools.ts';
import { script } from './tools/script.ts';
import { closeAllTabs, closeTabs, listTabs } from './tools/tabs.ts';

/** The tools that `--tools core` lists. */
export const coreTools: Tool[] = [
  openLane,
  setTtl,
  listTabs,
  closeTabs,
  closeAllTabs,
  destroyLane,
  script,
  showBrowser,
  hideBrowser,
  browserStatus,
];

export const tools: Tool[] = [...coreTools, ...pageTools];
