import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { Agent } from './agent.mjs';
import { FIELDS, ITEMS } from './pages.mjs';

/**
 * Each sample checks that its work was really done. A `cold` one gets an empty sandbox. The others get an agent whose
 * browser is at `page`, after one sample that does not count.
 */
export const metrics = {
  tools: { rounds: 5, cold: true, sample: listTools },
  cold: { rounds: 5, cold: true, sample: startCold },
  'navigate-form': { rounds: 9, sample: navigate('/form') },
  'navigate-listing': { rounds: 5, sample: navigate('/listing') },
  'snapshot-form': { rounds: 15, page: '/form', sample: snapshot(ITEMS.form) },
  'snapshot-listing': { rounds: 5, page: '/listing', sample: snapshot(ITEMS.listing) },
  'snapshot-table': { rounds: 1, page: '/table', warmUp: false, sample: snapshot(ITEMS.table) },
  'click-form': { rounds: 9, page: '/form', sample: click('Save draft', 'Saved') },
  'click-listing': { rounds: 5, page: '/listing', sample: click('Save draft', 'Saved') },
  fetch: { rounds: 9, page: '/form', sample: click('Load status', 'Loaded') },
  fill: { rounds: 5, sample: fill },
  evaluate: { rounds: 15, page: '/form', sample: evaluate },
  screenshot: { rounds: 9, page: '/listing', sample: screenshot },
  'memory-1': { rounds: 3, cold: true, sample: memory(1) },
  'memory-8': { rounds: 1, cold: true, sample: memory(8) },
};

async function listTools({ server, sandbox }) {
  const start = performance.now();
  const { tools, instructions } = (await Agent.start(server, sandbox, { defaultTools: true })).connection;
  const ms = performance.now() - start;
  assert.ok(tools.length > 0, 'no tool is listed');
  const listed = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return { ms, tokens: tokensIn([JSON.stringify(listed), instructions]) };
}

async function startCold(scene) {
  const start = performance.now();
  await arrive(scene, '/form', 'Place order');
  return { ms: performance.now() - start };
}

function navigate(page) {
  return ({ agent, site, count }) =>
    cost(agent, async () => {
      await agent.go(site.url(`${page}?visit${count}`));
      // With the space, only the heading matches, and not the address.
      expectIn(await agent.outcome(), ` visit${count}`);
    });
}

function snapshot(items) {
  return async ({ agent, count }) => {
    await changeHeading(agent, count);
    const spent = await cost(agent, () => agent.look());
    const text = await agent.outcome();
    expectIn(text, `edition${count}`);
    return { ...spent, cut: !items.every((item) => text.includes(item)) };
  };
}

function click(name, effect) {
  return async ({ agent, count }) => {
    await agent.find('button', name);
    return cost(agent, async () => {
      await agent.click('button', name);
      return { stale: await learn(agent, `${effect} ${count} times`) };
    });
  };
}

async function fill({ agent, site, count }) {
  await agent.go(site.url(`/form?visit${count}`));
  await agent.find('button', 'Place order');
  const spent = await cost(agent, async () => {
    await agent.fillForm(FIELDS, 'Place order');
    await learn(agent, 'Order placed');
  });
  const values = FIELDS.map(({ value }) => String(value));
  assert.deepEqual(await agent.evaluate('window.sent'), values);
  return spent;
}

function evaluate({ agent, count }) {
  return cost(agent, async () => assert.equal(await agent.evaluate(`${count} + 1`), count + 1));
}

async function screenshot({ agent, count }) {
  await changeHeading(agent, count);
  return cost(agent, async () => assert.ok((await agent.screenshot())?.length > 0, 'the reply has no image'));
}

function memory(clients) {
  return async (scene) => {
    const queries = Array.from({ length: clients }, (_, index) => `?client${index}`);
    const agents = await Promise.all(queries.map((query) => arrive(scene, `/listing${query}`, 'Save draft')));
    for (const [index, agent] of agents.entries())
      assert.equal(await agent.evaluate('location.search'), queries[index]);
    // This lets the processes that are only needed at start-up exit.
    await sleep(2000);
    return { MB: scene.sandbox.memory() };
  };
}

/** A new client that has seen `page`. */
async function arrive({ server, sandbox, site }, page, expected) {
  const agent = await Agent.start(server, sandbox);
  await agent.go(site.url(page));
  expectIn(await agent.outcome(), expected);
  return agent;
}

/** The time that `work` takes, and the tokens of all that the agent reads for it. */
async function cost({ connection }, work) {
  connection.texts.length = 0;
  const start = performance.now();
  const traits = await work();
  const ms = performance.now() - start;
  return { ms, tokens: tokensIn(connection.texts), ...traits };
}

/** Goes on until the agent has seen `expected`. True if the action's own outcome was stale, and it had to wait. */
async function learn(agent, expected) {
  if ((await agent.outcome()).includes(expected)) return false;
  await agent.waitFor(expected);
  expectIn(await agent.outcome(), expected);
  return true;
}

/** Changes the page, so that a server cannot answer from a cache. */
function changeHeading(agent, count) {
  return agent.evaluate(`document.getElementById('heading').textContent = 'edition${count}'`);
}

function expectIn(text, expected) {
  assert.ok(text.includes(expected), `the page's state lacks "${expected}"`);
}

function tokensIn(texts) {
  return texts.reduce((sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }), 0);
}
