import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ownXdgSettings } from '../../../../src/actors/launch/xdg-settings.ts';
import { pathsOf } from '../../../../src/actors/paths.ts';

const CHECK = ['check', 'default-url-scheme-handler', 'meetapp', 'chromium.desktop'];

/** Writes Pillion's `xdg-settings` in front of one that stands for the system's. */
function setUp() {
  const state = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion state-'));
  fs.writeFileSync(path.join(state, 'xdg-settings'), '#!/bin/sh\necho system', { mode: 0o700 });
  vi.stubEnv('PATH', `${state}:${process.env.PATH}`);
  const env = ownXdgSettings(pathsOf(state));
  vi.unstubAllEnvs();
  onTestFinished(() => fs.rmSync(state, { recursive: true }));
  return { state, ask: async (args) => (await execa('xdg-settings', args, { env })).stdout };
}

test('tells Chrome that it handles a scheme itself', async () => {
  expect(await setUp().ask(CHECK)).toBe('yes');
});

test("leaves a navigation of the person's to the system", async () => {
  const { state, ask } = setUp();
  fs.writeFileSync(path.join(state, 'protocols', 'meetapp.pass'), '');
  expect(await ask(CHECK)).toBe('system');
});

test('leaves every other question to the system', async () => {
  expect(await setUp().ask(['check', 'default-web-browser', 'chromium.desktop'])).toBe('system');
});
