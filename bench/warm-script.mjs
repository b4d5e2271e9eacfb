import { median, ms, ratio, sample } from './timing.mjs';

const WARM_UP = 300;
const ROUNDS = 30;
const CALLS = 20;

/** A `script` that reads the title, against Playwright alone. The calls that stop part-way show where the time goes. */
export async function warmScript(fixture) {
  const agent = await fixture.connect();
  const lane = await agent.openLane();
  const page = await fixture.directPage();
  if (!(await lane.readTitle())) throw new Error('the wall check did not run, so the figure would be too low');
  const calls = {
    direct: () => page.title(),
    whole: () => lane.readTitle(),
    relay: () => agent.client.ping(),
    machines: () => lane.call('setTtl', { minutes: 30 }),
    empty: () => lane.script('return 1', { checkWall: false }),
    unchecked: () => lane.readTitle({ checkWall: false }),
  };

  const times = {};
  for (const [name, call] of Object.entries(calls)) {
    await sample(WARM_UP, call);
    times[name] = [];
  }
  // The calls take short turns, so that other load on the machine affects all of them equally.
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, call] of Object.entries(calls)) times[name].push(...(await sample(CALLS, call)));

  const part = (name, call) => ({ name, value: ms(median(times[call])) });
  return [
    ratio('the title over MCP / with Playwright alone', median(times.whole), median(times.direct), 5),
    part('to the relay and back (ping)', 'relay'),
    part("to the lane's machine and back (setTtl)", 'machines'),
    part('a script that does nothing, with no wall check', 'empty'),
    part('the title, with no wall check', 'unchecked'),
    { name: 'display', value: (await fixture.status()).display },
  ];
}
