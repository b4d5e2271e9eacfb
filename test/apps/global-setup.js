import fs from 'node:fs';
import { chosenNames, startApplications } from './applications/index.js';

/** Provides `apps`, which describes each chosen application. They are started here, unless `serve.js` already runs them. */
export default async function setup(project) {
  const file = process.env.PILLION_TEST_APPS_RUNNING;
  const { apps, stop } = file ? { apps: readRunning(file) } : await startApplications(chosenNames());
  project.provide('apps', apps);
  return stop;
}

function readRunning(file) {
  const running = Object.entries(JSON.parse(fs.readFileSync(file, 'utf8')));
  return Object.fromEntries(running.filter(([name]) => chosenNames().includes(name)));
}
