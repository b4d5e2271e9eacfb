import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { leaveOutUnused } from './leave-out.mjs';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const forNode = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  // The first three load files of their own; the others are optional speed-ups of `ws`.
  external: ['playwright-core', 'piscina', '@napi-rs/keyring', 'bufferutil', 'utf-8-validate'],
  // Bundled CommonJS packages expect these.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url), __filename = import.meta.filename;",
  },
  plugins: [leaveOutUnused],
  logLevel: 'warning',
};

/** Every source file of which `bundle` has put something in the package. */
export const bundledFiles = new Set();

/** Builds a part of the package. */
export async function bundle(options) {
  const result = await build({ ...options, metafile: true });
  for (const { inputs } of Object.values(result.metafile.outputs))
    for (const [file, { bytesInOutput }] of Object.entries(inputs))
      if (bytesInOutput > 0) bundledFiles.add(path.resolve(options.absWorkingDir, file));
  return result;
}

/** Imports a TypeScript module at build time. */
export async function evaluateSource(entry) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-build-'));
  const outfile = path.join(folder, 'module.mjs');
  try {
    await build({ ...forNode, entryPoints: [entry], outfile });
    return await import(pathToFileURL(outfile));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
