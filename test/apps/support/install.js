import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import { execa } from 'execa';
import which from 'which';

const CACHE = envPaths('pillion-apps', { suffix: '' }).cache;
const POLICY = '/usr/sbin/policy-rc.d';

/** Gives the cached folder of one version of an application. The first time, `fill` installs into it. */
export async function cached(name, version, fill) {
  const prefix = path.join(CACHE, `${name}-${version}`);
  // A conda environment cannot be moved into place, so a file marks the installs that were finished.
  const finished = `${prefix}.finished`;
  if (!fs.existsSync(finished)) {
    console.error(`installing ${name} ${version} into ${prefix}`);
    fs.rmSync(prefix, { recursive: true, force: true });
    fs.mkdirSync(CACHE, { recursive: true });
    await fill(prefix);
    fs.writeFileSync(finished, '');
  }
  return { prefix, version };
}

export function installFromCondaForge(name, version) {
  return cached(name, version, async (prefix) => {
    if (!(await which('micromamba', { nothrow: true })))
      throw new Error(`${name} comes from conda-forge -- install micromamba, and put it on PATH`);
    await execa`micromamba create --quiet --yes --prefix ${prefix} --override-channels --channel conda-forge ${name}=${version}`;
  });
}

/** Installs the Debian packages that are missing. `services` are those that the packages would start at each boot. */
export async function installFromDebian(packages, { services = [] } = {}) {
  const versions = await Promise.all(packages.map(debianVersion));
  const missing = packages.filter((_, index) => !versions[index]);
  if (missing.length === 0) return;
  const install = ['apt-get', 'install', '--yes', '--no-install-recommends', ...missing];
  if (process.getuid() !== 0) {
    const disable = services.map((service) => `; sudo systemctl disable --now ${service}`).join('');
    throw new Error(`Debian packages are missing -- run \`sudo ${install.join(' ')}${disable}\``);
  }
  console.error(`installing ${missing.join(', ')}`);
  const isKnown = (service) => fs.existsSync(`/etc/init.d/${service}`);
  const added = services.filter((service) => !isKnown(service));
  await execa`apt-get update`;
  await withoutServiceStarts(() => execa({ env: { DEBIAN_FRONTEND: 'noninteractive' } })`${install}`);
  for (const service of added) await execa`update-rc.d ${service} disable`;
}

/** The upstream version of an installed Debian package, or `undefined`. */
export async function debianVersion(name) {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: This is dpkg's own syntax.
  const format = '${db:Status-Status} ${Version}';
  const { stdout } = await execa({ reject: false })`dpkg-query --show --showformat ${format} ${name}`;
  return stdout?.match(/^installed (?:\d+:)?([\d.]+)/)?.[1];
}

/** Debian's packages ask `policy-rc.d` before they start a service. A machine's own policy is left to decide. */
async function withoutServiceStarts(install) {
  if (fs.existsSync(POLICY)) return install();
  fs.writeFileSync(POLICY, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  const remove = () => fs.rmSync(POLICY, { force: true });
  process.once('exit', remove);
  try {
    await install();
  } finally {
    process.off('exit', remove);
    remove();
  }
}
