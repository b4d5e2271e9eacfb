import fs from 'node:fs';
import path from 'node:path';
import { root } from './bundling.mjs';
import { machineDiagrams } from './machine-diagrams.mjs';
import { REFERENCE_FILES, toolReference } from './tool-reference.mjs';

const reference = await toolReference();
for (const file of REFERENCE_FILES) fs.writeFileSync(path.join(root, file), reference);
for (const [file, svg] of Object.entries(await machineDiagrams())) fs.writeFileSync(path.join(root, file), svg);
