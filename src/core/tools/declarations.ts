import { act } from './act.ts';
import { consoleLog } from './console.ts';
import { evaluate } from './evaluate.ts';
import { navigate } from './navigate.ts';
import { observe } from './observe.ts';
import { pageTools } from './page-tools.ts';
import { read } from './read.ts';
import { screenshot } from './screenshot.ts';
import { storage } from './storage.ts';
import { traffic } from './traffic.ts';

/** Every page tool, in the order of `tools/list`. Each also has a handler, listed in src/workers/cdp/tools/tool-runner.ts. */
export const pageToolDeclarations = {
  navigate,
  observe,
  act,
  read,
  screenshot,
  evaluate,
  traffic,
  console: consoleLog,
  pageTools,
  storage,
};
