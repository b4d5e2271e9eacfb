import type { OpenedViewer } from '../core/relay/greeting.ts';
import type { Reached } from './reach.ts';

/** The address goes to stdout alone, so that it can be piped. */
export function printViewer({ value: { url, opened, waiting }, socket }: Reached<OpenedViewer>, more = ''): undefined {
  socket.destroy();
  console.log(url);
  if (waiting) {
    const lines = waiting.map((each, index) => (index === 0 ? each.what : `Also waiting: ${each.what} ${each.url}`));
    return void console.error(`${lines.join('\n')}\nAnswer at that address, and give it to no agent.`);
  }
  console.error(`${opened ? 'Opened in a window.' : 'Open this address in your browser.'}${more}`);
}
