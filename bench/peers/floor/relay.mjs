import { spawn } from 'node:child_process';
import path from 'node:path';

// The floor has Pillion's shape and nothing else: a relay, a shared process, and a worker thread that talks to Chrome.

const shared = spawn(process.execPath, [path.join(import.meta.dirname, 'shared.mjs')], { stdio: ['pipe', 'pipe', 2] });
process.stdin.pipe(shared.stdin);
shared.stdout.pipe(process.stdout);
