import { beforeAll, expect, test } from 'vitest';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { codeOf, lineOf } from '../../../../../support/pillion.js';
import { thorough } from '../../../../../support/thorough.js';

// --deny credentials leaves passwords, one-time codes and card details to the person.

const shared = shareWithBank(
  {
    '/fields': `<input id="user" aria-label="User"><input id="word" type="password"><input id="code" autocomplete="one-time-code">
      <select id="month" autocomplete="cc-exp-month"><option>1<option>2</select><p id="words">Some words</p>
      <iframe id="card"></iframe><script>card.src = '//localhost:' + location.port + '/card'</script>
      <script>oninput = ({ target }) => fetch('/typed-' + target.id)</script>`,
    '/forgotten': `<input id=mail type=email aria-label="Where shall we send your password?">
      <input id=help type=search placeholder="Password or billing trouble?">`,
    '/card': `<input id="number" placeholder="Card number" oninput="fetch('/typed-number')">`,
  },
  { PILLION_DISPLAY: 'xvnc' },
);

let denied;
beforeAll(async () => {
  denied = await shared.pillion.connect({ args: ['--deny', 'credentials'] });
});

/** A lane that the guarded client opened, as the unguarded client sees it. */
const guardedLane = async () => shared.agent.inLane((await shared.laneAtBank('/fields', {}, denied)).id);
const fieldsTypedIn = () => [...new Set(shared.bank.log.flatMap((line) => line.split('/typed-').slice(1)))];

test('no step puts text into a password, code or card field', async () => {
  const lane = await guardedLane();
  for (const steps of [
    ...['#word', '#code', '#number'].flatMap((selector) =>
      ['fill', 'type'].map((verb) => [{ do: verb, selector, text: '1' }]),
    ),
    [{ do: 'select', selector: '#month', values: ['2'] }],
    [{ do: 'type', selector: '#user', text: 'ann\tsecret' }],
    [click('#word'), { do: 'press', text: 'Control+v' }],
    [click('#number'), { do: 'press', text: '4' }],
  ])
    expect(await lineOf(lane.act(...steps)), JSON.stringify(steps)).toMatch(/^\[REFUSED\] .* leaves to the person/);
  expect(fieldsTypedIn()).toEqual(['user']);
});

test('an email or search field whose label only mentions a password takes text', async () => {
  const lane = await shared.laneAtBank('/forgotten', {}, denied);
  const report = await lane.act(
    { do: 'fill', selector: '#mail', text: 'a@shop.test' },
    { do: 'type', selector: '#help', text: 'refund' },
  );
  expect(report).toMatch(/a@shop\.test.*refund/s);
});

thorough("a drag that ends past the window's edge, where no field can be checked, is not a bad argument", async () => {
  const lane = await guardedLane();
  expect(await codeOf(lane.act({ do: 'drag', selector: '#user', dx: 5000, dy: 0 }))).not.toBe('BAD_ARGUMENT');
  expect(fieldsTypedIn()).toEqual([]);
});

test('the tools that run code are unlisted or refused', async () => {
  expect((await denied.client.listTools()).tools.map(({ name }) => name)).not.toContain('script');
  const lane = await guardedLane();
  expect(await codeOf(lane.evaluate("document.querySelector('#word').value = 'x'"))).toBe('REFUSED');
  expect(await codeOf(lane.script(''))).toBe('REFUSED');
  expect(await codeOf(lane.text('pageTools', { name: 'signIn' }))).toBe('REFUSED');
});

thorough("the guard follows its client into another client's lane", async () => {
  const lane = denied.inLane((await shared.laneAtBank('/fields')).id);
  expect(await codeOf(lane.act({ do: 'fill', selector: '#word', text: '1' }))).toBe('REFUSED');
  expect(fieldsTypedIn()).toEqual([]);
});
