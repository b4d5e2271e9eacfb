import fs from 'node:fs';
import { built } from '../actors/paths.ts';
import type { Build } from '../core/relay/build.ts';

const read = (name: string) => JSON.parse(fs.readFileSync(built(name), 'utf8'));

/** Read as the process starts: an upgrade replaces these files under it. */
export const ownBuild: Build = { version: read('../package.json').version, builtAt: read('catalogue.json').builtAt };
