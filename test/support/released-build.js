import fs from 'node:fs';
import path from 'node:path';
import { execa, execaSync } from 'execa';
import { root } from './pillion.js';

/** The last release. Its state folders must open, and its running supervisor must give way to this build. */
const COMMIT = '3b8530a496e8368271cc06d2c61ebcee4a754e04';

/** A shallow clone, or a copy of the source without git, does not have it. */
export const hasReleasedCommit = !execaSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`], {
  cwd: root,
  reject: false,
}).failed;

/** Builds the release from git history, once for each clone, with today's node_modules. Gives the command that runs it. */
export async function buildRelease() {
  const cached = path.join(root, '.cache', `release-${COMMIT.slice(0, 7)}`);
  if (!fs.existsSync(cached)) {
    fs.mkdirSync(path.dirname(cached), { recursive: true });
    const draft = fs.mkdtempSync(`${cached}-`);
    try {
      await buildIn(draft);
      fs.renameSync(draft, cached);
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }
  return [process.execPath, path.join(cached, 'dist', 'pillion.js')];
}

async function buildIn(folder) {
  const sources = ['src', 'scripts', 'tsconfig.json'];
  await execa('git', ['archive', COMMIT, 'package.json', ...sources], { cwd: root }).pipe('tar', ['-x', '-C', folder]);
  fs.symlinkSync(path.relative(folder, path.join(root, 'node_modules')), path.join(folder, 'node_modules'));
  await execa(process.execPath, ['scripts/build.mjs'], { cwd: folder });
  for (const name of sources) fs.rmSync(path.join(folder, name), { recursive: true });

  // Of two builds of one version the later wins, so the release must not look as if it had been built just now.
  const catalogue = path.join(folder, 'dist', 'catalogue.json');
  fs.writeFileSync(catalogue, JSON.stringify({ ...JSON.parse(fs.readFileSync(catalogue, 'utf8')), builtAt: 1 }));
}
