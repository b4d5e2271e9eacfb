import fs from 'node:fs';
import path from 'node:path';
import { bundle, evaluateSource, root } from './bundling.mjs';

const client = path.join(root, 'src/web/client');

/** Builds what runs in the person's browser, with the statecharts drawn into its pages. */
export async function buildViewer(outdir) {
  const [{ fillInCharts }] = await Promise.all([
    evaluateSource('src/web/charts/fill-in.ts'),
    bundle({
      absWorkingDir: client,
      entryPoints: ['viewer.ts', 'viewer.css', 'watch.ts', 'watch.css'],
      outdir,
      bundle: true,
      splitting: true,
      format: 'esm',
      target: 'es2022',
      minify: true,
      banner: { js: '/* Pillion (MIT). The VNC screen holds noVNC (MPL 2.0): https://github.com/novnc/noVNC */' },
      logLevel: 'warning',
    }),
  ]);
  for (const page of ['viewer.html', 'watch.html', 'over.html']) {
    fs.writeFileSync(path.join(outdir, page), await fillInCharts(fs.readFileSync(path.join(client, page), 'utf8')));
  }
}
