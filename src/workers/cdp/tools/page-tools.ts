import type { Protocol } from 'devtools-protocol';
import { codedError, type Fault, fault } from '../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { count, quote, quoteVisibly } from '../../../core/text.ts';
import { withTimeout } from '../../../core/time.ts';
import { ignoreInterrupted, ignoreRefused } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import type { CallScope } from '../page/call-scope.ts';
import { headOf } from '../page/report/head.ts';
import { requireDocument } from '../page/require-document.ts';

type Offered = Protocol.WebMCP.Tool & { session: Session };

const ROOM = 16_000;
const ANSWER_MS = 30_000;
const OFF = 'pages can offer tools only if Pillion runs with PILLION_WEBMCP=1';

/** Lists the page's WebMCP tools, or calls one. All text from the page is quoted. */
export async function pageTools(scope: CallScope, wanted: PageArguments['pageTools']): Promise<PageOutcome> {
  const { name, input = {}, enabled } = wanted;
  await requireDocument(scope);
  const sessions = scope.page.tab.frameSessions();
  try {
    const tools = labelled((await scope.page.tab.interruptible(Promise.all(sessions.map(offeredIn)))).flat());
    if (name === undefined) return { head: await headOf(scope), body: listOf(scope, tools, enabled) };
    const tool = tools.get(name);
    if (!tool) {
      const next = tools.size > 0 || enabled ? 'call pageTools without name for those that it has' : OFF;
      throw codedError('NOT_FOUND', `the page has no tool ${quote(name)}`, next);
    }
    const outcome = await invoke(scope, tool, input);
    return { ...outcome, head: await headOf(scope) };
  } finally {
    for (const session of sessions) session.send('WebMCP.disable').catch(ignoreRefused);
  }
}

/** Numbers the tools that share a name. The top document's comes first, and keeps its name. */
function labelled(tools: Offered[]): Map<string, Offered> {
  const byLabel = new Map<string, Offered>();
  for (const tool of tools) {
    let label = tool.name;
    for (let number = 2; byLabel.has(label); number++) label = `${tool.name}#${number}`;
    byLabel.set(label, tool);
  }
  return byLabel;
}

function listOf({ page: { tab } }: CallScope, tools: Map<string, Offered>, enabled: boolean): string {
  const lines = [
    `tools ${tools.size}${tools.size > 0 ? " -- what is quoted is the page's own words" : enabled ? '' : ` -- ${OFF}`}`,
  ];
  const share = Math.max(300, ROOM / tools.size);
  let room = ROOM;
  for (const [label, { description, inputSchema, annotations, backendNodeId, frameId }] of tools) {
    const line = [
      `tool ${quoteVisibly(label)} ${quoteVisibly(description, Math.min(2000, share))}`,
      backendNodeId && (annotations?.autosubmit ? 'form submits' : 'form'),
      annotations?.readOnly && 'claims=readOnly',
      annotations?.consequential && 'claims=consequential',
      frameId !== tab.targetId && `frame=${quote(URL.parse(tab.frames.get(frameId)?.url ?? '')?.origin ?? '')}`,
      inputSchema && `input=${quoteVisibly(JSON.stringify(inputSchema), Math.max(2000, share))}`,
    ]
      .filter(Boolean)
      .join(' ');
    room -= line.length;
    if (room < 0 && lines.length > 1) {
      const rest = [...tools.keys()].slice(lines.length - 1);
      lines.push(`more ${count(rest.length, 'tool')} -- named ${quoteVisibly(rest.join(', '), 2000)}`);
      break;
    }
    lines.push(line);
  }
  return lines.join('\n');
}

async function invoke(scope: CallScope, tool: Offered, input: object): Promise<{ body?: string; fault?: Fault }> {
  const { page, signal } = scope;
  const { session, frameId, toolId, name: toolName, backendNodeId, annotations } = tool;
  type Answer = Protocol.WebMCP.ToolRespondedEvent;
  const early = new Map<string, Answer>();
  let onAnswer = (answer: Answer) => void early.set(answer.invocationId, answer);
  const unsubscribe = session.on('WebMCP.toolResponded', (answer) => onAnswer(answer));
  try {
    signal.throwIfAborted();
    // A Chrome that gives its tools ids refuses a call that has both.
    const which = toolId ? { toolId } : { toolName };
    const { invocationId } = await page.tab.interruptible(
      session.send('WebMCP.invokeTool', { frameId, ...which, input }),
    );
    const answered = new Promise<Answer>((resolve) => {
      onAnswer = (answer) => void (answer.invocationId === invocationId && resolve(answer));
      early.forEach(onAnswer);
    });
    // Such a form responds only once it is submitted, but bad input is refused within one task.
    const waitsForSubmit = backendNodeId && !annotations?.autosubmit;
    const afterTask = async () => (await page.injected()).call('afterTask');
    const enough = waitsForSubmit ? afterTask().catch(ignoreInterrupted) : page.tab.closed;
    const cancel = () => session.send('WebMCP.cancelInvocation', { invocationId }).catch(ignoreRefused);
    signal.addEventListener('abort', cancel);
    const answer = await page.tab.interruptible(withTimeout(ANSWER_MS, Promise.race([answered, enough])));
    if (answer) return outcomeOf(scope, answer);
    if (waitsForSubmit) return { body: 'filled -- this form does not submit itself; check it, and submit it with act' };
    await cancel();
    const what = `the page's tool did not answer in ${ANSWER_MS / 1000} s, and was told to stop`;
    throw codedError('PAGE_TOOL_FAILED', what, 'observe the page to see how far it came');
  } finally {
    unsubscribe();
  }
}

async function outcomeOf({ files, lane }: CallScope, answer: Protocol.WebMCP.ToolRespondedEvent) {
  const { status, output, errorText, exception, invocationId } = answer;
  const failed = (what: string) => ({
    fault: fault('PAGE_TOOL_FAILED', what, "check the input against the tool's schema, and observe the page"),
  });
  if (status === 'Canceled') return failed('the page cancelled the call');
  const value = status === 'Error' ? exception?.description || exception?.value || errorText : output;
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
  if (status === 'Error' || output?.isError === true) return failed(`the page's tool said ${quoteVisibly(text, 3000)}`);
  const whole = quoteVisibly(text, Number.POSITIVE_INFINITY);
  if (whole.length <= ROOM) return { body: `result ${whole}` };
  const file = await files.save(`${lane.downloads}/result-${invocationId.slice(0, 8)}.txt`, whole);
  return { body: `result ${quoteVisibly(text, 2000)}\nsaved ${quote(file, 4000)}` };
}

/** The tools of a session's documents. Chrome announces them as the domain is enabled. A Chrome without it refuses. */
async function offeredIn(session: Session): Promise<Offered[]> {
  const offered: Offered[] = [];
  const unsubscribe = session.on('WebMCP.toolsAdded', ({ tools }) =>
    offered.push(...tools.map((tool) => ({ ...tool, session }))),
  );
  await session.send('WebMCP.enable').catch(ignoreRefused).finally(unsubscribe);
  return offered;
}
