import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';

const file = (status, ...tests) => ({ status, assertionResults: tests.map((status) => ({ status })) });
const green = { numPassedTests: 2, numFailedTests: 0, testResults: [file('passed', 'passed', 'passed')] };
const red = { numPassedTests: 1, numFailedTests: 1, testResults: [file('failed', 'passed', 'failed'), file('failed')] };

/** Runs .ci/run in a folder where the set-up and npm are stand-ins that end with the given exit codes. */
async function runCi({ report, setup = 0, checks = 0, tests = 0, install = 0 }) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-ci-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const files = {
    '.ci/run': fs.readFileSync(new URL('../../../.ci/run', import.meta.url), 'utf8'),
    'scripts/setup.mjs': `process.exit(${setup})`,
    'report.json': report ? JSON.stringify(report) : '',
    'bin/npm': `#!/bin/sh
      echo "$2" >> scripts-run
      for last; do :; done
      case $2 in
        test:thorough) cp report.json "\${last#*=}"; exit ${tests};;
        test:install) echo {} > "\${last#*=}"; exit ${install};;
        *) exit ${checks};;
      esac`,
  };
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  }
  const env = { PATH: [path.join(folder, 'bin'), process.env.PATH].join(path.delimiter) };
  const { stdout, exitCode } = await execa('bash', [path.join(folder, '.ci/run')], { env, reject: false });
  const scriptsRun = () => fs.readFileSync(path.join(folder, 'scripts-run'), 'utf8').trim().split('\n');
  return { lastLine: stdout.split('\n').at(-1), exitCode, scriptsRun };
}

test('it runs every check, even after one has failed', async () => {
  const { scriptsRun } = await runCi({ report: red, checks: 1, tests: 1 });
  expect(scriptsRun()).toEqual(['lint', 'typecheck', 'test:thorough', 'test:install']);
});

test.for([
  ['all passes', { report: green }, '2 passed, 0 failed', 0],
  ['lint and types fail', { report: green, checks: 1 }, '2 passed, 2 failed', 1],
  ['a test fails and a file cannot load', { report: red, tests: 1 }, '1 passed, 2 failed', 1],
  ['Vitest fails outside any test', { report: green, tests: 1 }, '2 passed, 1 failed', 1],
  ['Vitest writes no report', { tests: 1 }, '0 passed, 1 failed', 1],
  ['the install test fails', { report: green, install: 1 }, '2 passed, 1 failed', 1],
  ['the set-up fails', { report: green, setup: 1 }, '0 passed, 1 failed', 1],
])('its last line and exit code are right when %s', async ([, outcomes, lastLine, exitCode]) => {
  expect(await runCi(outcomes)).toMatchObject({ lastLine, exitCode });
});
