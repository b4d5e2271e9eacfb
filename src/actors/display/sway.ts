import fs from 'node:fs';
import path from 'node:path';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { codedError } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import { IS_ROOT, platform } from '../../platform/index.ts';
import { requirePrograms } from './programs.ts';
import { type DisplayLaunch, startDisplayProgram } from './start-display-program.ts';
import { displayVariables } from './variables.ts';

/** Starts a compositor with no monitor and no input devices. It draws with the GPU, if there is one. */
export async function startSway(launch: DisplayLaunch): Promise<Omit<DisplayFacts, 'kind' | 'why'>> {
  const { paths, settings } = launch;
  if (IS_ROOT) {
    const next = 'run Pillion as an ordinary user, or set PILLION_DISPLAY=xvnc';
    throw codedError('DISPLAY_FAILED', 'sway refuses to run as root', next);
  }
  requirePrograms('sway');
  const config = path.join(paths.run, 'sway.conf');
  const control = path.join(paths.run, 'sway.sock');
  fs.writeFileSync(config, swayConfig(settings.PILLION_SCREEN));
  platform.removeStaleSocket(control);
  const env = {
    ...process.env,
    ...displayVariables(),
    SWAYSOCK: control,
    XDG_RUNTIME_DIR: paths.run,
    WLR_BACKENDS: 'headless',
    WLR_LIBINPUT_NO_DEVICES: '1',
  };
  const args = ['--unsupported-gpu', '--config', config];
  const { pid, output } = await startDisplayProgram(launch, { name: 'sway', args, env, ready: /^ready on (\S+)\n/m });
  return { pid, wayland: { display: path.join(paths.run, String(output[1])), control }, vncSocket: paths.vncSocket };
}

/** It has no key bindings or bar. Every window floats, since a tiled one could never cover another lane's popup. */
function swayConfig({ width, height }: Settings['PILLION_SCREEN']): string {
  return `xwayland disable
swaybg_command -
swaynag_command -
output * mode ${width}x${height}
default_border none
default_floating_border normal
floating_maximum_size -1 x -1
focus_on_window_activation none
focus_follows_mouse no
for_window [app_id=".*"] floating enable
exec echo ready on $WAYLAND_DISPLAY
`;
}
