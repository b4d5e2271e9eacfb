import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import plugin from '../../../.claude-plugin/plugin.json';
import manifest from '../../../package.json';
import { forNode } from '../../../scripts/bundling.mjs';
import server from '../../../server.json';
import { parseSettings } from '../../../src/core/settings.ts';
import { root } from '../../support/pillion.js';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

test('the dependencies are exactly what the bundles load', () => {
  const bundles = fs.readdirSync(path.join(root, 'dist')).filter((name) => name.endsWith('.js'));
  const code = bundles.map((name) => read(`dist/${name}`)).join('\n');
  const imported = forNode.external.filter((name) => !isBuiltin(name) && code.match(`(from|import\\()"${name}"`));
  expect(Object.keys(manifest.dependencies), 'a bundled package is a dev dependency').toEqual(imported.sort());
});

test('the licences of what is bundled come with it', () => {
  const notices = read('dist/THIRD-PARTY-LICENSES.txt');
  for (const file of ['xstate/LICENSE', '@novnc/novnc/docs/LICENSE.MPL-2.0', '@novnc/novnc/vendor/pako/LICENSE'])
    expect(notices.includes(read(`node_modules/${file}`).trim()), file).toBe(true);
  // It lays out the charts at build time.
  expect(notices.includes('elkjs@')).toBe(false);
});

test.for(['package-lock.json', 'bench/peers/package-lock.json'])('%s names no registry', (file) => {
  const pinned = Object.entries(JSON.parse(read(file)).packages).filter(([, { resolved }]) => resolved);
  expect(pinned.map(([folder]) => folder)).toEqual([]);
});

test('nothing that a user installs has an install script', () => {
  const { packages } = JSON.parse(read('package-lock.json'));
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript && !packages[name].dev)).toEqual([]);
});

test('the manifests agree with the package', () => {
  const { name, version, mcpName } = manifest;
  expect(plugin).toMatchObject({ name, version });
  expect(server).toMatchObject({ name: mcpName, version, packages: [{ identifier: name, version }] });
  // The registry's limits.
  expect(server.name).toMatch(/^[a-z\d.-]+\/[\w.-]+$/i);
  expect(server.description.length).toBeLessThanOrEqual(100);
  const variables = ['PILLION_STATE', ...Object.keys(parseSettings({ PILLION_CHROME: 'chrome' }))];
  for (const variable of server.packages[0].environmentVariables) expect(variables).toContain(variable.name);
});
