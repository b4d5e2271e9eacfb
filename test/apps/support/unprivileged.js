import os from 'node:os';
import { execa } from 'execa';

const NOBODY = 65534;

/** For servers that refuse root. Gives `folder` to `nobody` if the tests run as root, and gives the ids to spawn with. */
export async function unprivilegedOwnerOf(folder) {
  const { uid, gid } = os.userInfo();
  if (uid !== 0) return { uid, gid };
  await execa`chown -R ${NOBODY}:${NOBODY} ${folder}`;
  return { uid: NOBODY, gid: NOBODY };
}
