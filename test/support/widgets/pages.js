import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const folder = fileURLToPath(new URL('apps', import.meta.url));

/** A site's pages: each file in `apps` at its own name, such as `/mui`. An app's `state()` gives its own data. */
export function widgetPages() {
  return Object.fromEntries(
    fs.readdirSync(folder).map((file) => {
      const { name } = path.parse(file);
      let html;
      const serve = async (_, response) => {
        html ??= pageOf(name, file);
        response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(await html);
      };
      return [`/${name}`, serve];
    }),
  );
}

async function pageOf(name, file) {
  const { outputFiles } = await build({
    entryPoints: [path.join(folder, file)],
    bundle: true,
    minify: true,
    write: false,
    outdir: folder,
    jsx: 'automatic',
    define: { __VUE_OPTIONS_API__: 'true', __VUE_PROD_DEVTOOLS__: 'false' },
  });
  const output = (extension) => outputFiles.find((each) => each.path.endsWith(extension))?.text ?? '';
  return `<!doctype html><html lang="en"><title>${name}</title><link rel="icon" href="data:,">
    <style>${output('.css')}</style><div id="app"></div><script>${output('.js')}</script>`;
}
