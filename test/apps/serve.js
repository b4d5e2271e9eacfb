import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chosenNames, startApplications } from './applications/index.js';

// Keeps the seeded applications running until Ctrl+C, for looking at them and for repeated runs of the checks.

const { apps, folder, stop } = await startApplications(chosenNames());
const file = path.join(folder, 'apps.json');
fs.writeFileSync(file, JSON.stringify(apps, null, 2), { mode: 0o600 });
for (const { name, url, signInPath = '/', user, password } of Object.values(apps))
  console.log(name.padEnd(11), url + signInPath, ...(password ? [user, password] : []));
console.log(`\nPILLION_TEST_APPS_RUNNING=${file} npm run test:apps`);

await Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
await stop();
