import connect from 'chrome-remote-interface';
import { STYLES } from './painted.js';

/** A second connection to the tab that Pillion drives, through the debugging port of the test's own Chrome. */
export async function attach(port, url) {
  const address = { host: '127.0.0.1', port };
  const tabs = (await connect.List(address)).filter((target) => target.type === 'page' && target.url === url);
  if (tabs.length !== 1) throw new Error(`${tabs.length} tabs are at ${url}`);
  const session = await connect({ ...address, target: tabs[0], local: true });
  return {
    snapshot: () => session.send('DOMSnapshot.captureSnapshot', { computedStyles: STYLES, includeDOMRects: true }),
    /** The nodes of the accessibility trees of all the snapshot's documents. */
    async accessibility({ documents, strings }) {
      const trees = documents.map(({ frameId }) =>
        session.send('Accessibility.getFullAXTree', { frameId: strings[frameId] }),
      );
      return (await Promise.all(trees)).flatMap(({ nodes }) => nodes);
    },
    close: () => session.close(),
  };
}
