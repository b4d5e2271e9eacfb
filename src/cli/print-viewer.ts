import type { OpenedViewer } from '../core/greeting.ts';
import type { Reached } from './reach.ts';

/** The address goes to stdout alone, so that it can be piped. */
export function printViewer({ value: { url, opened }, socket }: Reached<OpenedViewer>, more = ''): undefined {
  socket.destroy();
  console.log(url);
  console.error(`${opened ? 'Opened in a window.' : 'Open this address in your browser.'}${more}`);
}
