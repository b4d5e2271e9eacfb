import { findChrome } from '../../actors/launch/find-chrome.ts';
import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import type { Settings } from '../../core/settings.ts';
import { platform } from '../../platform/index.ts';
import { type Finding, ok, problem, problemFrom, warning } from './finding.ts';

/** Checks how a handoff would reach the person. */
export function checkPresenter(settings: Settings): Finding[] {
  const { PILLION_PRESENTER: asked, PILLION_VIEWER: viewer } = settings;
  const desktop = platform.hasDesktop(platform.findDesktop());
  const kind = asked ?? (desktop ? 'local' : 'web');
  const why = asked ? 'PILLION_PRESENTER says so' : `there is ${desktop ? 'a' : 'no'} desktop`;
  if (kind === 'none')
    return [warning('presenter', 'none: no agent can hand you the browser', 'unset PILLION_PRESENTER')];
  if (kind === 'web') return [ok('presenter', `web, because ${why}: a handoff gives you a link`)];
  if (!desktop) {
    const fix = 'unset PILLION_PRESENTER to get a link instead, or run Pillion from your desktop session';
    return [problem('presenter', 'local, but there is no desktop to open a window on', fix)];
  }
  try {
    // Without PILLION_VIEWER the window uses Pillion's own Chrome, which has already been checked if Pillion launches it.
    if (viewer || !capabilitiesOf(settings.PILLION_BROWSER).launched)
      findChrome(viewer ?? settings.PILLION_CHROME, 'PILLION_VIEWER');
    return [ok('presenter', `local, because ${why}: a handoff opens a window`)];
  } catch (error) {
    return [problemFrom('presenter', error)];
  }
}
