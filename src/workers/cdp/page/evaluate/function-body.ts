import { type AnyNode, type Options, parse } from 'acorn';
import { codedError, messageOf } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';

const SYNTAX: Options = { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };

/**
 * Turns a caller's code into the body of an async function that returns its last value, as a console does. It is
 * parsed here, because trying several forms in the page could run it twice.
 */
export function functionBody(source: string): string {
  const bare = source.trimEnd().replace(/;$/, '');
  if (isExpression(bare)) return `return (${bare}\n)`;
  let body = source;
  for (const { start } of lastValues(statementsOf(source).at(-1)).reverse()) {
    body = `${body.slice(0, start)}return ${body.slice(start)}`;
  }
  return body;
}

/** Parentheses make `{a: 1}` and `function () {}` values, which is what a caller means. */
function isExpression(source: string): boolean {
  try {
    return parse(`(${source}\n)`, SYNTAX).body.length === 1;
  } catch {
    return false;
  }
}

function statementsOf(source: string): AnyNode[] {
  try {
    return parse(source, SYNTAX).body.filter(({ type }) => type !== 'EmptyStatement');
  } catch (cause) {
    const what = `the expression does not parse: ${quote(`SyntaxError: ${messageOf(cause)}`)}`;
    throw codedError('EVALUATE_FAILED', what, 'nothing ran; send JavaScript', { cause });
  }
}

function lastValues(node: AnyNode | null | undefined): AnyNode[] {
  switch (node?.type) {
    case 'ExpressionStatement':
      return [node];
    case 'BlockStatement':
      return lastValues(node.body.at(-1));
    case 'IfStatement':
      return [node.consequent, node.alternate].flatMap(lastValues);
    case 'TryStatement':
      return [node.block, node.handler?.body].flatMap(lastValues);
    default:
      return [];
  }
}
