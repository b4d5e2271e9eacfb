import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Parts of libraries that Pillion never uses, and that every start would otherwise have to parse. */
const UNUSED = [
  // CDP commands are sent by name, so the protocol's description is not needed.
  [/chrome-remote-interface[\\/]lib[\\/]protocol\.json$/, 'module.exports = {}'],
  [/zod[\\/]v4[\\/]locales[\\/]index\.js$/, "export { default as en } from './en.js'"],
  // The SDK checks elicitations and structured results with it, and Pillion has neither.
  [/sdk[\\/]dist[\\/]esm[\\/]validation[\\/]ajv-provider\.js$/, 'export class AjvJsonSchemaValidator {}'],
];

const leaveOutUnused = {
  name: 'leave-out-unused',
  setup(build) {
    for (const [filter, contents] of UNUSED) build.onLoad({ filter }, () => ({ contents, loader: 'js' }));
  },
};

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

/** Every source file that `bundle` has put into the package, for the list of licences. */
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
