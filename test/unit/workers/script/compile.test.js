import { describe, expect, test } from 'vitest';
import { compile, InvalidScript, lineOf } from '../../../../src/workers/script/compile.ts';

const run = (source, scope = {}) => compile(source, scope, () => {})();

async function linesOf(source) {
  const lines = [];
  await compile(source, {}, (line) => lines.push(line))();
  return lines;
}

describe('a script', () => {
  test('is the body of an async function', async () => {
    expect(await run('const one = await Promise.resolve(1); return one + 1')).toBe(2);
  });

  test.each(['', '// nothing', 'const a = 1 // a comment that ends the source'])('may be %j', async (source) => {
    expect(await run(source)).toBeUndefined();
  });

  test('sees its scope', async () => {
    expect(await run('return [page, path]', { page: 1, path: 2 })).toEqual([1, 2]);
  });

  test('may declare a name that its scope has', async () => {
    expect(await run("const path = 'mine'; return path", { path: 'given' })).toBe('mine');
  });

  test('does not run until it is called', () => {
    const seen = [];
    compile('seen.push(1)', { seen }, () => {});
    expect(seen).toEqual([]);
  });
});

test.each([
  ['a syntax error', 'const a = 1;\nconst b = ;', 2, /^SyntaxError: Unexpected token$/],
  ['text that would close the function around it', '}); evil(); (() => {', 1, /^SyntaxError/],
  ['an import statement', "\nimport fs from 'node:fs'", 2, /^SyntaxError/],
  ['an arrow function that nothing calls', 'async (page) => { await page.title() }', 1, /only defines a function/],
  ['a declaration that nothing calls', '\nasync function main() {}', 2, /only defines a function/],
])('%s is refused, with its line', (_, source, line, message) => {
  expect(() => run(source)).toThrow(InvalidScript);
  expect(() => run(source)).toThrow(expect.objectContaining({ line, message: expect.stringMatching(message) }));
});

describe('marking lines', () => {
  test('reports each statement that runs, inside blocks too', async () => {
    const source = 'let n = 0\nwhile (n < 2) {\n  n++\n}\nif (n > 2) {\n  n--\n}';
    expect(await linesOf(source)).toEqual([1, 2, 3, 3, 5]);
  });

  test('counts CRLF as one line break', async () => {
    expect(await linesOf('1;\r\n\r\n2;')).toEqual([1, 3]);
  });

  test.each(['function () { const a = 1; return a + 1 }', '() => { return 1 }', 'class { static { let a } }'])(
    'leaves the text of %s as it is, so that Playwright can send it to the page',
    async (inner) => {
      expect(await run(`return String(${inner})`)).toBe(inner);
    },
  );

  test('keeps strict mode', async () => {
    await expect(run("'use strict'\nundeclared = 1")).rejects.toThrow(ReferenceError);
  });

  test('keeps the meaning of labels, bodies without braces and missing semicolons', async () => {
    const source = `let out = []
      outer: for (const a of [1, 2]) for (const b of [1, 2]) { if (b === 2) continue outer; else out.push(a) }
      do { out.push(\`\${ (() => { return 'x' })() }\`) } while (false)
      return out`;
    expect(await run(source)).toEqual([1, 2, 'x']);
  });
});

test.each([
  ['1;\r\n\r\nnull.x;', 3],
  ['function f() {\n  throw new Error("a");\n}\nf()', 2],
  ['\nthrow "text"', undefined],
])('the line of what %j throws is %s', async (source, line) => {
  expect(await run(source).catch(lineOf)).toBe(line);
});
