import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { checkPresenter } from '../../../../src/cli/doctor/check-presenter.ts';
import { findingText } from '../../../../src/cli/doctor/finding.ts';
import { parseSettings } from '../../../../src/core/settings.ts';

beforeEach(() => void vi.stubEnv('DISPLAY', ':0'));
afterEach(() => vi.unstubAllEnvs());

test.each([
  [{}, /^ok +presenter +local, because there is a desktop/],
  [{ PILLION_VIEWER: '/no/such/viewer' }, /^FAIL +presenter +PILLION_VIEWER is/],
  [{ PILLION_PRESENTER: 'web' }, /^ok +presenter +web, because PILLION_PRESENTER says so/],
  [{ PILLION_PRESENTER: 'none' }, /^warn +presenter +none/],
])('on a desktop, %j gives %s', (variables, finding) => {
  expect(checkPresenter(parseSettings(variables)).map(findingText)).toEqual([expect.stringMatching(finding)]);
});
