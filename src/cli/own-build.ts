import fs from 'node:fs';
import { built } from '../actors/paths.ts';
import type { Build } from '../core/relay/build.ts';

const read = (name: string) => JSON.parse(fs.readFileSync(built(name), 'utf8'));

/** This process's build. It is read at start-up, because an upgrade replaces these files while the process runs. */
export const ownBuild: Build = { version: read('../package.json').version, builtAt: read('catalogue.json').builtAt };
