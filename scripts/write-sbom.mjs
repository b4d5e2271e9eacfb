import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { root } from './bundling.mjs';

// `npm sbom --omit dev` would miss the bundled packages, which are dev dependencies, so they are added to its list.

const file = path.resolve(process.argv[2] ?? 'pillion.cdx.json');
const bundled = JSON.parse(fs.readFileSync(path.join(root, 'dist', 'bundled.json'), 'utf8'));
const [whole, installed] = await Promise.all([sbom('--include=dev'), sbom('--omit=dev')]);

const shipped = new Set([...bundled, ...installed.dependencies.map(({ ref }) => ref)]);
const components = whole.components
  .filter((component) => shipped.has(component['bom-ref']))
  .map(({ properties, ...component }) =>
    bundled.includes(component['bom-ref']) ? { ...component, scope: 'required' } : component,
  );
const dependencies = whole.dependencies
  .filter(({ ref }) => shipped.has(ref))
  .map(({ ref, dependsOn }) => ({ ref, dependsOn: dependsOn.filter((other) => shipped.has(other)) }));
// npm names the package after the folder of its clone.
whole.metadata.component.name = 'pillion';
fs.writeFileSync(file, `${JSON.stringify({ ...whole, components, dependencies }, undefined, 2)}\n`);
console.log(`${file}: ${components.length} packages, of which ${bundled.length} are bundled`);

async function sbom(which) {
  const flags = ['--sbom-format=cyclonedx', '--sbom-type=application', '--package-lock-only', which];
  return JSON.parse((await execa('npm', ['sbom', ...flags], { cwd: root })).stdout);
}
