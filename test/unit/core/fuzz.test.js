import fs from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PillionError } from '../../../src/core/fault.ts';
import { parseJson } from '../../../src/core/json-line.ts';
import { parseChord } from '../../../src/core/page/keys.ts';
import { MAX_GREETING_BYTES, readGreeting } from '../../../src/core/relay/greeting.ts';
import { parseStored, storedNames } from '../../../src/core/stored/formats.ts';
import { viewerMessage } from '../../../src/core/viewer/message.ts';
import { stateFile } from '../../support/faults.js';
import { ownPillion } from '../../support/shared.js';
import { World } from '../machines/model/world.js';

const holds = (arbitrary, check, numRuns = 400) =>
  fc.assert(
    fc.property(arbitrary, (value) => void check(value)),
    { seed: 1, numRuns },
  );
const sample = (name) => JSON.parse(fs.readFileSync(new URL(`../../formats/1/${name}`, import.meta.url), 'utf8'));
const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, '', -1, 1e308, '__proto__', '\ud800'));

/** The JSON of `good` with one part replaced, or cut short, or with noise in it; or noise alone. */
function spoiled(good) {
  const pathsIn = (value, path = []) => [
    path,
    ...Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, part]) => pathsIn(part, [...path, key])),
  ];
  const replace = (value, [key, ...rest], part) =>
    key === undefined ? part : Object.assign(structuredClone(value), { [key]: replace(value[key], rest, part) });
  const json = JSON.stringify(good);
  const [place, noise] = [fc.nat(json.length), fc.string({ unit: 'binary' })];
  const replaced = fc
    .tuple(fc.constantFrom(...pathsIn(good)), odd)
    .map(([path, part]) => JSON.stringify(replace(good, path, part)) ?? '');
  return fc.oneof(
    { weight: 4, arbitrary: replaced },
    place.map((end) => json.slice(0, end)),
    fc.tuple(place, noise).map(([at, text]) => json.slice(0, at) + text + json.slice(at)),
    noise,
  );
}

/** Runs the parser on each, and requires that it both took some and refused some. */
function sorts(arbitrary, takes) {
  const verdicts = new Set();
  holds(arbitrary, (value) => verdicts.add(takes(value)));
  expect(verdicts).toEqual(new Set([true, false]));
}

const greeting = {
  pillion: 1,
  version: '0.0.1',
  builtAt: 1,
  settings: { PILLION_MAX_TABS: '7' },
  desktop: {},
  verb: 'serve',
  folder: '/',
  files: [],
  listed: ['openLane'],
  rules: { denied: ['script'] },
};

test('a greeting is read or refused with a code', () => {
  sorts(spoiled(greeting), (line) => {
    const read = readGreeting(Buffer.from(line));
    expect(read.code ?? read.verb).toMatch(/^(SUPERVISOR_FAILED|serve)$/);
    return !read.code;
  });
});

test('a running supervisor answers every spoiled greeting, an endless one too, and goes on', async () => {
  const pillion = ownPillion();
  const lane = await (await pillion.connect()).lane();
  const [{ pids }, socket] = [await pillion.status(), stateFile(pillion, 'run', 'supervisor.sock')];
  const lines = fc.sample(spoiled({ ...greeting, verb: 'status' }), { seed: 1, numRuns: 200 });
  for (const line of lines) {
    const answer = JSON.parse(await text(connect(socket).end(`${line}\n`)));
    expect(answer.fault?.code ?? answer.value.supervisor).toMatch(/^(SUPERVISOR_FAILED|running)$/);
  }
  const endless = connect(socket);
  endless.write(' '.repeat(MAX_GREETING_BYTES + 1));
  expect(await text(endless)).toContain('larger than');
  expect(await lane.call('listTabs')).toEqual([]);
  expect((await pillion.status()).pids).toEqual(pids);
});

test.for(storedNames)('%s is read, or found damaged or newer', (name) => {
  sorts(spoiled(sample(name)), (json) => {
    const read = parseStored(name, json);
    expect(read.version ?? read).toBeOneOf([1, 'damaged', 'newer']);
    return read.version === 1;
  });
});

test('the supervisor can go on with any registry that is read', () => {
  holds(spoiled(sample('lanes.json')), (json) => {
    const { lanes, ended } = parseStored('lanes.json', json);
    if (!lanes) return;
    const world = new World();
    world.send({ type: 'inherit', lanes, ended });
    world.clock.increment(1000);
    for (const { lane } of lanes) world.ask({ type: 'ask.listTabs' }, lane);
    world.check();
    expect(world.open()).toEqual([]);
  });
});

test.for([
  { type: 'pointer', action: 'down', x: 0.5, y: 0.5, button: 'left', buttons: 1, clicks: 1, modifiers: 0 },
  { type: 'wheel', x: 0.5, y: 0.5, dx: 0, dy: 120, modifiers: 0 },
  { type: 'key', down: true, key: 'a', code: 'KeyA', keyCode: 65, modifiers: 2 },
  { type: 'text', text: 'word' },
  { type: 'finish', outcome: 'done', note: 'ok' },
])("a viewer's $type is dropped unless each field is of its kind and in its range", (good) => {
  sorts(spoiled(good), (json) => {
    const read = parseJson(viewerMessage, json);
    if (!read) return false;
    const kinds = (message) => Object.entries(message).map(([key, value]) => `${key} ${typeof value}`);
    expect(kinds(read)).toEqual(expect.arrayContaining(kinds(good)));
    expect(Object.values(read).filter((value) => typeof value === 'number' && Math.abs(value) > 1e5)).toEqual([]);
    return true;
  });
});

test('a chord is read or refused with a code', () => {
  const words = 'Control shift ⌘ Mod a Z Enter F13 + - constructor __proto__ é 👩‍👩‍👧 \ud800'.split(' ');
  const part = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...words, ' ', '') }, fc.string({ unit: 'binary' }));
  const chords = fc.tuple(fc.array(part, { maxLength: 4 }), fc.constantFrom('+', '-', ' + ', ''));
  sorts(chords, ([parts, joint]) => {
    let chord;
    try {
      chord = parseChord(parts.join(joint));
    } catch (error) {
      if (!(error instanceof PillionError)) throw error;
      expect(error.message).toMatch(/^\[BAD_ARGUMENT\] text: .* -- .*$/s);
      return false;
    }
    expect(chord.key).toMatchObject({ key: expect.stringMatching(/./s), keyCode: expect.any(Number) });
    expect(['Alt', 'Control', 'Meta', 'Shift']).toEqual(expect.arrayContaining(chord.held));
    return true;
  });
});
