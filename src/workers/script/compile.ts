import vm from 'node:vm';
import { type AnyNode, type Program, parse } from 'acorn';
import { recursive } from 'acorn-walk';

const FILENAME = 'pillion-script';
const MARK = '__pillionLine';

type Scope = Record<string, unknown>;

export class InvalidScript extends Error {
  readonly line?: number;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** Turns a function body into an async function, which calls `onLine` before each statement that it runs. */
export function compile(source: string, scope: Scope, onLine: (line: number) => void): () => Promise<unknown> {
  const body = markLines(source, parseBody(source));
  try {
    // The body is a function inside the one that holds the scope, so it may declare a `page` or `path` of its own.
    const outer = vm.compileFunction(`return async function () {${body}\n}`, [MARK, ...Object.keys(scope)], {
      filename: FILENAME,
      importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    });
    return outer(onLine, ...Object.values(scope));
  } catch (error) {
    throw new InvalidScript(String(error), lineOf(error));
  }
}

/** The innermost line of the script in an error's stack. */
export function lineOf(error: unknown): number | undefined {
  const line = error instanceof Error && error.stack?.match(new RegExp(`${FILENAME}:(\\d+)`))?.[1];
  return line ? Number(line) : undefined;
}

function parseBody(source: string): Program {
  let program: Program;
  try {
    program = parse(source, {
      ecmaVersion: 'latest',
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      locations: true,
    });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    throw new InvalidScript(`SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, '')}`, loc?.line);
  }
  const [first, second] = program.body;
  const alone = first?.type === 'ExpressionStatement' ? first.expression : first;
  if (!second && alone?.type.includes('Function')) {
    throw new InvalidScript('the source only defines a function, which nothing calls', alone.loc?.start.line);
  }
  return program;
}

/**
 * Inserts a call that reports the line before each statement, because a script that times out leaves no stack trace.
 * Inner functions are left unchanged, since Playwright may send their source to the page.
 */
function markLines(source: string, program: Program): string {
  const statements: AnyNode[] = [];
  const block = ({ body }: { body: AnyNode[] }, _: undefined, visit: (node: AnyNode, state: undefined) => void) => {
    for (const statement of body) {
      if (!('directive' in statement)) statements.push(statement);
      visit(statement, undefined);
    }
  };
  recursive(program, undefined, { Program: block, BlockStatement: block, Function() {}, Class() {} });
  statements.sort((a, b) => a.start - b.start);
  const pieces = statements.map(
    ({ start, loc }, index) => `;${MARK}(${loc?.start.line});${source.slice(start, statements[index + 1]?.start)}`,
  );
  return source.slice(0, statements[0]?.start) + pieces.join('');
}
