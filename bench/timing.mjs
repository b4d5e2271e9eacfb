/** Each of `count` calls' time in ms, one after another. */
export async function sample(count, call) {
  const times = [];
  while (times.length < count) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  return times;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export function ms(value) {
  return `${value.toFixed(value < 100 ? 2 : 0)} ms`;
}

/** The figure for one median against another. */
export function ratio(name, measured, baseline, most) {
  const value = `${(measured / baseline).toFixed(2)}x (${ms(measured)} / ${ms(baseline)})`;
  return { name, value, target: `at most ${most}x`, met: measured / baseline <= most };
}
