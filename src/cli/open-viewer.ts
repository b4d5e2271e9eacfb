import { greetOrStart } from './reach.ts';

/** Has the supervisor open a viewer, and prints its URL. Only the URL goes to stdout, so that it can be piped. */
export async function openViewer(verb: 'show' | 'watch', hint = ''): Promise<undefined> {
  const { value, socket } = await greetOrStart({ verb });
  socket.destroy();
  console.log(value.url);
  if (value.waiting) {
    const lines = value.waiting.map(({ what, url }, index) => (index === 0 ? what : `Also waiting: ${what} ${url}`));
    console.error(`${lines.join('\n')}\nAnswer at that address, and give it to no agent.`);
  } else console.error(`${value.opened ? 'Opened in a window.' : 'Open this address in your browser.'}${hint}`);
}
