const NODE_PEERS = ['playwright', 'devtools'];
/** agent-browser's interactive snapshot leaves out the page's text, so it is no match for a whole one. */
const WITH_TEXT = [...NODE_PEERS, 'agent-browser'];
const PEERS = [...WITH_TEXT, 'agent-browser:interactive'];
/** The floor has no tools to list, and waits for nothing. */
const NO_FLOOR = ['tools', 'fetch'];
const UNCUT = { ours: 'pillion:uncut', whole: true };

/** `most` is the highest ratio allowed between our figure and the best peer's in the same run. */
export const TARGETS = [
  // agent-browser is native code, and has answered before Node has started.
  ['tools', 'The tool list, against the Node peers', 'ms', 0.4, { peers: NODE_PEERS }],
  ['cold', 'Cold start to the first page', 'ms', 0.9],
  ['navigate-form', 'Navigate: a form', 'ms', 0.7],
  ['navigate-listing', 'Navigate: 5,000 elements', 'ms', 0.5],
  ['snapshot-form', 'A whole snapshot: a form', 'ms', 0.6, { whole: true }],
  ['snapshot-listing', 'A whole snapshot: 5,000 elements', 'ms', 0.33, UNCUT],
  ['snapshot-table', 'A whole snapshot: 50,000 elements', 'ms', 0.25, UNCUT],
  ['click-form', 'A click and its effect: a form', 'ms', 0.6],
  ['click-listing', 'A click and its effect: 5,000 elements', 'ms', 0.25],
  ['fetch', 'A click behind a 300 ms fetch', 'ms', 0.93],
  ['fill', 'Ten fields and submit', 'ms', 0.5],
  ['evaluate', 'Evaluate', 'ms', 0.2],
  ['screenshot', 'Screenshot', 'ms', 1],
  ['tools', 'The tool list', 'tokens', 0.75],
  ['snapshot-form', 'A whole snapshot: a form', 'tokens', 0.6, { whole: true, peers: WITH_TEXT }],
  ['snapshot-listing', 'A whole snapshot: 5,000 elements', 'tokens', 0.6, { ...UNCUT, peers: WITH_TEXT }],
  ['click-form', 'A click and its effect: a form', 'tokens', 0.2],
  ['click-listing', 'A click and its effect: 5,000 elements', 'tokens', 0.02],
  ['memory-1', 'One client', 'MB', 1.1],
  ['memory-8', 'Eight clients', 'MB', 0.45],
].map(([metric, work, unit, most, more]) => ({
  metric,
  work,
  unit,
  most,
  ours: 'pillion',
  peers: PEERS,
  floored: unit === 'ms' && !NO_FLOOR.includes(metric),
  ...more,
}));
