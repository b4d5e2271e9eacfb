import * as z from 'zod';
import { quote } from '../../core/text.ts';
import type { Agent } from './agent.ts';
import { DemoError } from './demo-error.ts';
import type { DemoPillion } from './demo-pillion.ts';
import { CREDENTIALS } from './pages.ts';
import type { Printer } from './printer.ts';
import type { DemoSite } from './site.ts';

interface ScenarioOptions {
  pillion: DemoPillion;
  site: DemoSite;
  printer: Printer;
  /** Whether a second browser plays the person. */
  auto: boolean;
  signal: AbortSignal;
}

type ScenarioContext = ScenarioOptions & { agent: Agent; lane: string };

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

/** Runs the demo's steps. It resolves only if the agent reads the page behind the login. */
export async function runScenario(options: ScenarioOptions): Promise<void> {
  const { pillion, site, printer } = options;
  printer.step('The agent, an MCP client, starts `pillion serve` and opens a lane for its tabs.');
  printer.detail(pillion.description);
  const context = { ...options, ...(await pillion.openLane('Demo: fetch my invoices')) };
  printer.call('openLane', context.lane);

  printer.step(`It asks the hidden Chrome for ${site.url}, and meets a wall.`);
  const { blocked } = await readInvoices(context);
  if (!blocked) throw new DemoError('Pillion did not recognise the login page -- run `pillion doctor`');
  printer.call('script', `blocked: ${blocked.name} at ${blocked.url}`);

  printer.step('It has no password, so it hands the browser to the person.');
  const { outcome = '', note } = await handOver(context);
  printer.call('showBrowser', `rehidden: ${outcome}${note ? `, with the note ${quote(note)}` : ''}`);
  if (REFUSALS[outcome]) throw new DemoError(REFUSALS[outcome]);

  printer.step('The browser is hidden again, and the agent asks for the same page.');
  const { returned: rows, blocked: still } = await readInvoices(context);
  if (still) {
    const how = outcome === 'closed' ? 'the viewer was closed' : 'Done was pressed';
    throw new DemoError(`${how}, but nobody had signed in, so the agent met the wall again -- ${AGAIN}`);
  }
  if (!site.invoices.every(({ number }) => rows.flat().includes(number)))
    throw new DemoError(`the agent read ${quote(JSON.stringify(rows))}, not the invoices -- run \`pillion doctor\``);
  printer.call('script', `signed in, and read ${rows.length} invoices`);
  for (const [number = '', item = '', amount = ''] of rows)
    printer.detail(`  ${number}   ${item.padEnd(16)}${amount.padStart(8)}`);
}

function readInvoices({ agent, lane, site, signal }: ScenarioContext) {
  const source = `await page.goto(${JSON.stringify(site.url)});
    return page.locator('tbody tr').evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText)));`;
  return agent.json(pageReply, 'script', { lane, source }, signal);
}

async function handOver(context: ScenarioContext) {
  const { agent, lane, pillion, site, printer, auto, signal } = context;
  const reason = 'Please sign in to Tandem Cycles, so that I can read your invoices.';
  const { state, url } = await agent.json(handoffReply, 'showBrowser', { lane, reason }, signal);
  printer.call('showBrowser', state);

  if (auto && !url)
    throw new DemoError(
      'the running Pillion opens windows, and gives no link to follow -- run `pillion demo --manual`',
    );
  if (auto) printer.step('A second browser plays the person. It sees only what the viewer shows.');
  else
    printer.step(`Your turn. ${url ? 'Open this address' : 'Go to the window that opened'}, sign in, and press Done.`);
  if (url) printer.field('Viewer', url);
  printer.field('Username', CREDENTIALS.username);
  printer.field('Password', CREDENTIALS.password);
  if (!auto || !url) {
    printer.detail('The agent is waiting. Ctrl+C ends the demo.');
    return waitForPerson(context);
  }

  const { withSimulatedPerson } = await import('./simulated-person.ts');
  return withSimulatedPerson({ executable: pillion.executable, viewerUrl: url, site, printer }, () =>
    waitForPerson(context),
  );
}

async function waitForPerson({ agent, lane, signal }: ScenarioContext) {
  for (;;) {
    const reply = await agent.json(handoffReply, 'showBrowser', { lane, waitSeconds: 50 }, signal);
    if (reply.state === 'rehidden') return reply;
  }
}
