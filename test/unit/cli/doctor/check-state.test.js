import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkState } from '../../../../src/cli/doctor/check-state.ts';
import { findingText } from '../../../../src/cli/doctor/finding.ts';
import { parseSettings } from '../../../../src/core/settings.ts';

test.each([
  ['processes.json', '{"version": 9}', /FAIL state .*processes\.json" was written by a newer Pillion.* fix: /],
  ['profile.json', '{"version": 1, "passwordStore": "basic"}', /FAIL state .*would lose this profile's logins/],
  ['lanes.json', '{"vers', /warn state .*lanes\.json" is damaged fix: the next start sets it aside/],
  ['lock.json', '', /warn state .*lock\.json" is damaged fix: .*pillion unlock/],
  ['secrets.json', '', /FAIL state .*secrets\.json" is damaged fix: .*pillion secret set/],
])('a problem with %s is reported, as a failure or a warning', (name, content, finding) => {
  const state = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-'));
  vi.stubEnv('PILLION_STATE', state);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(state, { recursive: true });
  });
  fs.writeFileSync(path.join(state, name), content);
  const { findings } = checkState(parseSettings({ PILLION_CHROME_ARGS: '["--password-store=kwallet5"]' }));
  expect(findings.map((each) => findingText(each).replace(/\s+/g, ' ')).join('\n')).toMatch(finding);
});
