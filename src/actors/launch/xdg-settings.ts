import fs from 'node:fs';
import path from 'node:path';
import { PROTOCOLS_FOLDER } from '../../core/browser/external-protocol.ts';
import type { Variables } from '../../core/settings.ts';
import type { Paths } from '../paths.ts';

/** The CDP worker leaves the file `SCHEME.pass` when the navigation is the person's, and is given a second to do so. */
const SCRIPT = `#!/bin/sh
PATH=\${PATH#*:}
[ "$1 $2" = 'check default-url-scheme-handler' ] || exec xdg-settings "$@"
for try in 1 2 3 4 5; do
  rm "\${0%/*}/$3.pass" 2>/dev/null && exec xdg-settings "$@"
  sleep 0.2
done
echo yes
`;

/**
 * Writes Pillion's `xdg-settings`, and gives the PATH with which Chrome finds it. Chrome's dialog for a link to another
 * application takes all of a tab's input, and CDP can neither prevent nor close it. But Chrome first asks `xdg-settings`
 * whether it handles the scheme itself, and drops the navigation if the answer is yes.
 */
export function ownXdgSettings(paths: Paths): Variables {
  const folder = paths.file(PROTOCOLS_FOLDER);
  // PATH cannot name such a folder.
  if (folder.includes(path.delimiter)) return {};
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'xdg-settings'), SCRIPT, { mode: 0o700 });
  return { PATH: [folder, process.env.PATH || '/usr/local/bin:/usr/bin:/bin'].join(path.delimiter) };
}
