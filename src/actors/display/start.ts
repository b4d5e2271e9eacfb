import type { DisplayFacts } from '../../core/browser/facts.ts';
import { faultOf } from '../../core/fault.ts';
import { chooseDisplay } from './choose.ts';
import { lackOf } from './programs.ts';
import type { Launch } from './start-part.ts';
import { startSway } from './sway.ts';
import type { VncOutlet } from './vnc-outlet.ts';
import { startXvnc } from './xvnc.ts';

/** Starts the display that the settings and this machine call for. `undo` ends what a failed start has left. */
export async function startDisplay(
  launch: Launch,
  screen: VncOutlet,
  undo: () => Promise<void>,
): Promise<DisplayFacts> {
  const setting = launch.settings.PILLION_DISPLAY;
  const choice = chooseDisplay(setting);
  if (choice.kind === 'xvnc') return { ...choice, ...(await startXvnc(launch)) };
  if (choice.kind !== 'sway') return choice;
  try {
    const facts = { ...choice, ...(await startSway(launch)) };
    await screen.prove(facts);
    return facts;
  } catch (error) {
    // sway depends on the graphics driver, and Xvnc on nothing.
    if (setting !== 'auto' || launch.signal.aborted || lackOf('xvnc')) throw error;
    await undo();
    return { kind: 'xvnc', why: faultOf(error).what, ...(await startXvnc(launch)) };
  }
}
