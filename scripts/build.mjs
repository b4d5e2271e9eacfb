import fs from 'node:fs';
import path from 'node:path';
import { buildViewer } from './build-viewer.mjs';
import { bundle, bundledFiles, evaluateSource, forNode, root } from './bundling.mjs';
import { writeLicences } from './licences.mjs';

const dist = path.join(root, 'dist');
fs.rmSync(dist, { recursive: true, force: true });

const PROGRAMS = {
  pillion: 'src/cli/main.ts',
  supervisor: 'src/cli/supervisor/main.ts',
  'cdp-worker': 'src/workers/cdp/main.ts',
  'pipe-bridge': 'src/workers/bridge/main.ts',
  keyring: 'src/workers/keyring/main.ts',
  'pdf-reader': 'src/workers/pdf/main.ts',
  'script-host': 'src/workers/script/host.ts',
  'script-thread': 'src/workers/script/thread.ts',
};

// Built together, they would share dozens of small chunks, and each costs a start a few milliseconds.
await Promise.all(
  Object.entries(PROGRAMS).map(([name, entry]) =>
    bundle({
      ...forNode,
      entryPoints: { [name]: entry },
      outdir: dist,
      splitting: true,
      minifyWhitespace: true,
      minifySyntax: true,
      sourcemap: 'linked',
      sourcesContent: false,
    }),
  ),
);
fs.chmodSync(path.join(dist, 'pillion.js'), 0o755);

await buildPdfThread();
await buildForPages('src/injected/index.ts', 'injected.js');
await buildForPages('src/injected/browser-dialogs/index.ts', 'browser-dialogs.js');
await buildForPages('src/injected/site-storage/index.ts', 'site-storage.js');

const { catalogue } = await evaluateSource('src/mcp/catalogue.ts');
fs.writeFileSync(path.join(dist, 'catalogue.json'), JSON.stringify(catalogue()));
await buildViewer(path.join(dist, 'viewer'));
writeLicences(bundledFiles, dist);

/** Nearly all of it is pdf.js, so it has no source map. pdf.js reads its character maps from files as it needs them. */
async function buildPdfThread() {
  await bundle({ ...forNode, entryPoints: { 'pdf-thread': 'src/workers/pdf/thread.ts' }, outdir: dist, minify: true });
  const cmaps = path.join(root, 'node_modules', 'pdfjs-dist', 'cmaps');
  fs.cpSync(cmaps, path.join(dist, 'cmaps'), { recursive: true });
  bundledFiles.add(path.join(cmaps, 'LICENSE'));
}

/** Writes an expression whose value is the module's exports. */
async function buildForPages(entry, name) {
  const options = { bundle: true, minify: true, format: 'iife', globalName: 'injected', write: false };
  const { outputFiles } = await bundle({ absWorkingDir: root, entryPoints: [entry], ...options });
  fs.writeFileSync(path.join(dist, name), `(() => {${outputFiles[0].text}; return injected;})()`);
}
