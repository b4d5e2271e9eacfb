import { setTimeout as sleep } from 'node:timers/promises';
import { randomFrom } from './random.mjs';

export const CLIENTS = 8;
export const LANES = 32;
/** A script host takes over 100 MB, so only the first few lanes run scripts. */
const SCRIPTING_LANES = 2;
const ANSWER_MS = 120_000;
const PAUSE_AFTER_FAILURE_MS = 200;
const NEVER_EXPECTED = ['INTERNAL', 'LANE_NOT_FOUND', 'BAD_ARGUMENT', 'SUPERVISOR_FAILED', 'STATE_UNUSABLE'];

/** Each page carries its lane's mark in its address, title and text. */
export const markedPage = (request, response) => {
  const mark = new URL(request.url, 'http://site').searchParams.get('mark');
  response.writeHead(200, { 'content-type': 'text/html' });
  response.end(
    `<title>${mark}</title><h1>${mark}</h1><input aria-label="Word"><button onclick="this.textContent++">0</button>`,
  );
};

/** The clients and their lanes. It makes calls, and checks every reply. */
export class Workload {
  clients = [];
  lanes = [];
  /** How the calls ended: `ok`, a code, or `abandoned` by a cancel or their client's death. */
  endings = {};
  calls = 0;
  #owners = new Map();
  #fixture;
  #settings;

  constructor(fixture, settings, reportProblem) {
    this.reportProblem = reportProblem;
    this.#fixture = fixture;
    this.#settings = settings;
  }

  async openLanes(seed) {
    for (let place = 0; place < CLIENTS; place++) this.reconnect(place);
    for (let number = 0; number < LANES; number++) {
      const lane = await this.openLane(number, { isolated: number % 8 === 7 });
      this.lanes.push({ ...lane, random: randomFrom(`${seed} lane ${number}`) });
    }
  }

  async openLane(number, options) {
    const id = await (await this.clients[number % CLIENTS]).call('openLane', options);
    return { id, number, mark: `mark-${number}-`, lost: true };
  }

  reconnect(place) {
    this.clients[place] = this.#fixture.connect(this.#settings);
  }

  /** Keeps all the lanes busy until this many calls have been made. */
  async workUntil(total, signal) {
    const work = async (lane) => {
      while (this.calls < total && !signal.aborted) {
        this.calls++;
        const { code } = await this.call(lane, ...this.#nextCall(lane));
        this.endings[code] = (this.endings[code] ?? 0) + 1;
        if (code !== 'ok') await sleep(PAUSE_AFTER_FAILURE_MS);
      }
    };
    await Promise.all(this.lanes.map(work));
  }

  /** Never rejects. `echo` is what a good reply must hold. */
  async call(lane, tool, args, { echo = '', signal } = {}) {
    const client = await this.clients[lane.number % CLIENTS];
    const options = { timeout: ANSWER_MS, signal };
    let [code, text] = ['ok', ''];
    try {
      text = await client.call(tool, { lane: lane.id, ...args }, options);
      if (!text.includes(echo)) this.reportProblem(`wrong reply: ${tool} lacks ${echo}: ${text}`);
    } catch (error) {
      text = error.message;
      code = text.match(/^\[(\w+)\] .+ -- /s)?.[1] ?? (client.killed || signal?.aborted ? 'abandoned' : 'unanswered');
      if (code === 'unanswered' || NEVER_EXPECTED.includes(code)) this.reportProblem(`${code}: ${tool}: ${text}`);
    }
    this.#checkOwnership(lane, text);
    lane.lost = code.startsWith('TAB_') || /went away|"about:blank"/.test(text) || (lane.lost && code !== 'ok');
    return { code, text };
  }

  home(lane) {
    return ['navigate', { url: this.#fixture.site.url(`/marked?mark=${lane.mark}`) }];
  }

  #nextCall(lane) {
    if (lane.lost) return this.home(lane);
    const echo = `${lane.mark}call-${this.calls}`;
    const script = ['script', { source: `return ['${echo}', await page.title()]` }, { echo }];
    const choices = [
      [24, 'evaluate', { expression: `['${echo}', document.title]` }, { echo }],
      [8, 'observe', {}],
      [9, 'listTabs', {}],
      [4, 'read', {}],
      [
        1,
        'act',
        {
          steps: [
            { do: 'fill', selector: 'input', text: echo },
            { do: 'click', selector: 'button' },
          ],
        },
      ],
      [3, 'setTtl', { minutes: 60 }],
      [1, ...this.home(lane)],
      [lane.number < SCRIPTING_LANES ? 25 : 0, ...script],
    ];
    return lane.random.pick(choices.flatMap(([weight, ...call]) => Array(weight).fill(call)));
  }

  #checkOwnership({ id, mark }, text) {
    const tabs = text.match(/\bt\d+\b/g) ?? [];
    for (const tab of tabs) if (!this.#owners.has(tab)) this.#owners.set(tab, id);
    const foreignTab = tabs.some((tab) => this.#owners.get(tab) !== id);
    const foreignMark = text.match(/mark-\d+-/g)?.some((other) => other !== mark);
    if (foreignTab || foreignMark) this.reportProblem(`wrong lane: ${mark} was told ${text}`);
  }
}
