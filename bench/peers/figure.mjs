import { median } from '../timing.mjs';

/** Checks one target against each server's `{samples, error}`. A figure with a `flaw` is a miss, whatever its ratio. */
export function figureOf({ metric, work, unit, most, ours, peers, whole, floored }, series) {
  const facts = { metric, work, unit, most };
  // A peer that failed may have been the best.
  const failed = [ours, ...peers].find((name) => series[name].error);
  if (failed) return { ...facts, met: false, flaw: `${failed} failed: ${series[failed].error}` };

  const resultOf = (server) => {
    const samples = series[server].samples.map((sample) => Number(sample[unit].toFixed(2)));
    return { server, median: median(samples), samples };
  };
  const [pillion, others] = [resultOf(ours), peers.map(resultOf)];
  const [best] = others.toSorted((a, b) => a.median - b.median);
  const ratio = pillion.median / best.median;
  const ever = (trait) => series[ours].samples.some((sample) => sample[trait]);
  const flaw = ever('stale') ? 'stale' : whole && ever('cut') ? 'cut short' : undefined;
  const bare = floored && !series.floor.error ? resultOf('floor') : undefined;
  const floor = bare && { ...bare, ratio: bare.median / best.median };
  return { ...facts, met: ratio <= most && !flaw, flaw, ratio, pillion, best: best.server, peers: others, floor };
}

export function bestOf({ peers, best }) {
  return peers.find(({ server }) => server === best);
}

export function amount(value, unit) {
  const digits = value < 10 && unit === 'ms' ? 1 : 0;
  return `${value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`;
}

export function times(ratio) {
  return `${ratio.toFixed(ratio < 0.02 ? 3 : 2)}x`;
}
