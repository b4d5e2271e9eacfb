import fs from 'node:fs';
import path from 'node:path';

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
/** A file taken from another project may carry its terms in its opening comment, which minifying drops. */
const OWN_TERMS = /^\s*(\/\*(?:(?!\*\/).)*Redistribution and use.*?\*\/)/s;

/** Writes the licences of the bundled packages, and a list of those packages for `npm run sbom`. */
export function writeLicences(bundledFiles, dist) {
  const filesByFolder = new Map();
  for (const file of bundledFiles) {
    const folder = file.match(/.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/)?.[0];
    if (folder) filesByFolder.set(folder, [...(filesByFolder.get(folder) ?? []), file]);
  }
  const notices = new Map([...filesByFolder].map(([folder, files]) => noticeOf(folder, files.sort())));
  const ids = [...notices.keys()].sort();
  const head =
    "Pillion's bundles hold code from these packages. The source of each is its npm package of that version.";
  const text = [head, ...ids.map((id) => notices.get(id))].join(`\n\n${'='.repeat(100)}\n`);
  fs.writeFileSync(path.join(dist, 'THIRD-PARTY-LICENSES.txt'), `${text}\n`);
  fs.writeFileSync(path.join(dist, 'bundled.json'), JSON.stringify(ids));
}

function noticeOf(folder, files) {
  const { name, version, license } = JSON.parse(read(path.join(folder, 'package.json')));
  // noVNC keeps the full texts in `docs`, and has another project's code in a folder with a licence of its own.
  const folders = new Set([folder, path.join(folder, 'docs'), ...files.flatMap((file) => foldersAbove(file, folder))]);
  const texts = [
    ...[...folders].flatMap(licenceFilesIn).map(read),
    ...files.flatMap((file) => read(file).match(OWN_TERMS)?.[1] ?? []),
  ];
  if (texts.length === 0 && !license)
    throw new Error(`${name} is bundled, but states no licence -- use another package`);
  const id = `${name}@${version}`;
  return [id, [license ? `${id} (${license})` : id, ...new Set(texts)].join('\n\n')];
}

function foldersAbove(file, top) {
  return file === top ? [] : [path.dirname(file), ...foldersAbove(path.dirname(file), top)];
}

function licenceFilesIn(folder) {
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  return entries.flatMap((entry) =>
    entry.isFile() && LICENCE_FILE.test(entry.name) ? path.join(folder, entry.name) : [],
  );
}

function read(file) {
  return fs.readFileSync(file, 'utf8').trim();
}
