import * as z from 'zod';
import { quote } from '../../core/text.ts';
import type { Agent } from './agent.ts';
import type { Narrator } from './narrator.ts';
import { CREDENTIALS } from './pages.ts';
import type { Site } from './site.ts';
import type { Stage } from './stage.ts';
import { Unfinished } from './unfinished.ts';

interface Cast {
  stage: Stage;
  site: Site;
  narrator: Narrator;
  /** Whether a second browser plays the person. */
  auto: boolean;
  signal: AbortSignal;
}

type Scene = Cast & { agent: Agent; lane: string };

const pageReply = z.object({
  returned: z.array(z.array(z.string())),
  blocked: z.object({ name: z.string(), url: z.string() }).optional(),
});
const handoffReply = z.object({
  state: z.string(),
  outcome: z.string().optional(),
  note: z.string().optional(),
  url: z.string().optional(),
});

const AGAIN = 'run it again, sign in, and then press Done';

/** The outcomes after which an agent should not go on. */
const REFUSALS: Record<string, string> = {
  cancelled: `the handoff was cancelled, so the agent stopped -- ${AGAIN}`,
  timeout: 'nobody used the viewer in time -- run it again, or raise PILLION_HANDOFF_TIMEOUT',
  withdrawn: `the handoff was withdrawn -- ${AGAIN}`,
};

/** Resolves only if the agent reads the page behind the login. */
export async function tellStory(cast: Cast): Promise<void> {
  const { stage, site, narrator } = cast;
  narrator.step('The agent, an MCP client, starts `pillion serve` and opens a lane for its tabs.');
  narrator.say(stage.description);
  const scene = { ...cast, ...(await stage.enter('Demo: fetch my invoices')) };
  narrator.call('openLane', scene.lane);

  narrator.step(`It asks the hidden Chrome for ${site.url}, and meets a wall.`);
  const { blocked } = await readInvoices(scene);
  if (!blocked) throw new Unfinished('Pillion did not recognise the login page -- run `pillion doctor`');
  narrator.call('script', `blocked: ${blocked.name} at ${blocked.url}`);

  narrator.step('It has no password, so it hands the browser to the person.');
  const { outcome = '', note } = await handOver(scene);
  narrator.call('showBrowser', `rehidden: ${outcome}${note ? `, with the note ${quote(note)}` : ''}`);
  if (REFUSALS[outcome]) throw new Unfinished(REFUSALS[outcome]);

  narrator.step('The browser is hidden again, and the agent asks for the same page.');
  const { returned: rows, blocked: still } = await readInvoices(scene);
  if (still) {
    const how = outcome === 'closed' ? 'the viewer was closed' : 'Done was pressed';
    throw new Unfinished(`${how}, but nobody had signed in, so the agent met the wall again -- ${AGAIN}`);
  }
  if (!site.invoices.every(({ number }) => rows.flat().includes(number)))
    throw new Unfinished(`the agent read ${quote(JSON.stringify(rows))}, not the invoices -- run \`pillion doctor\``);
  narrator.call('script', `signed in, and read ${rows.length} invoices`);
  for (const [number = '', item = '', amount = ''] of rows)
    narrator.say(`  ${number}   ${item.padEnd(16)}${amount.padStart(8)}`);
}

function readInvoices({ agent, lane, site, signal }: Scene) {
  const source = `await page.goto(${JSON.stringify(site.url)});
    return page.locator('tbody tr').evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText)));`;
  return agent.json(pageReply, 'script', { lane, source }, signal);
}

async function handOver(scene: Scene) {
  const { agent, lane, stage, site, narrator, auto, signal } = scene;
  const reason = 'Please sign in to Tandem Cycles, so that I can read your invoices.';
  const { state, url } = await agent.json(handoffReply, 'showBrowser', { lane, reason }, signal);
  narrator.call('showBrowser', state);

  if (auto && !url)
    throw new Unfinished(
      'the running Pillion opens windows, and gives no link to follow -- run `pillion demo --manual`',
    );
  if (auto) narrator.step('A second browser plays the person. It sees only what the viewer shows.');
  else
    narrator.step(`Your turn. ${url ? 'Open this address' : 'Go to the window that opened'}, sign in, and press Done.`);
  if (url) narrator.fact('Viewer', url);
  narrator.fact('Username', CREDENTIALS.username);
  narrator.fact('Password', CREDENTIALS.password);
  if (!auto || !url) {
    narrator.say('The agent is waiting. Ctrl+C ends the demo.');
    return waitForPerson(scene);
  }

  const { withPerson } = await import('./person.ts');
  return withPerson({ executable: stage.executable, viewerUrl: url, site, narrator }, () => waitForPerson(scene));
}

async function waitForPerson({ agent, lane, signal }: Scene) {
  for (;;) {
    const reply = await agent.json(handoffReply, 'showBrowser', { lane, waitSeconds: 50 }, signal);
    if (reply.state === 'rehidden') return reply;
  }
}
