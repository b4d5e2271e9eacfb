import type { Tool } from './define-tool.ts';
import { act } from './tools/act.ts';
import { browserStatus } from './tools/browser-status.ts';
import { closeAllTabs } from './tools/close-all-tabs.ts';
import { closeTabs } from './tools/close-tabs.ts';
import { consoleLog } from './tools/console.ts';
import { destroyLane } from './tools/destroy-lane.ts';
import { evaluate } from './tools/evaluate.ts';
import { hideBrowser } from './tools/hide-browser.ts';
import { listTabs } from './tools/list-tabs.ts';
import { navigate } from './tools/navigate.ts';
import { observe } from './tools/observe.ts';
import { openLane } from './tools/open-lane.ts';
import { pageTools } from './tools/page-tools.ts';
import { read } from './tools/read.ts';
import { screenshot } from './tools/screenshot.ts';
import { script } from './tools/script.ts';
import { setTtl } from './tools/set-ttl.ts';
import { showBrowser } from './tools/show-browser.ts';
import { storage } from './tools/storage.ts';
import { traffic } from './tools/traffic.ts';

/** Lanes, tabs and the person: what `--tools core` lists. */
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

export const tools: Tool[] = [
  ...coreTools,
  navigate,
  observe,
  act,
  read,
  screenshot,
  evaluate,
  traffic,
  consoleLog,
  pageTools,
  storage,
];
