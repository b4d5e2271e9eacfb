const MANAGERS = { debian: 'apt install', fedora: 'dnf install', arch: 'pacman -S' };

type Family = keyof typeof MANAGERS;

/** The programs that may be missing, and their packages. dnf is given a file where the package's name varies. */
const REQUIREMENTS = {
  browser: { name: 'Chrome or Chromium', debian: 'chromium', fedora: 'chromium', arch: 'chromium' },
  xvnc: {
    name: 'Xvnc and openbox',
    debian: 'tigervnc-standalone-server openbox',
    fedora: '/usr/bin/Xvnc openbox',
    arch: 'tigervnc openbox',
  },
  sway: { name: 'sway, wayvnc and wl-clipboard', ...everywhere('sway wayvnc wl-clipboard') },
  keyring: { name: 'a Secret Service keyring', ...everywhere('gnome-keyring') },
  notifier: { name: 'notify-send', debian: 'libnotify-bin', fedora: 'libnotify', arch: 'libnotify' },
};

export type Requirement = keyof typeof REQUIREMENTS;

/** The names that a Linux distribution goes by, the most exact first, from the text of /etc/os-release. */
export function distributionNames(osRelease: string): string[] {
  const namesIn = (key: string) => osRelease.match(`(?:^|\n)${key}=(.*)`)?.[1]?.match(/[\w.-]+/g) ?? [];
  return [...namesIn('ID'), ...namesIn('ID_LIKE'), 'linux'];
}

export function installAdvice(requirement: Requirement, system: string[]): string {
  // Ubuntu's Chromium is a snap, whose confinement shuts it out of the state folder.
  if (requirement === 'browser' && system[0] === 'ubuntu')
    return "install Chrome from Google's .deb (not the Chromium snap)";
  const family = system.find((name): name is Family => Object.hasOwn(MANAGERS, name));
  const { name, ...packages } = REQUIREMENTS[requirement];
  return family ? `install ${name} (sudo ${MANAGERS[family]} ${packages[family]})` : `install ${name}`;
}

export function sandboxAdvice(system: string[]): string {
  const how = system.includes('ubuntu')
    ? "install Chrome from Google's .deb, which AppArmor lets use user namespaces"
    : system.includes('debian')
      ? 'sudo apt install chromium-sandbox, or allow user namespaces'
      : "install Google Chrome's own package, or allow user namespaces";
  return `let Chrome use its sandbox: ${how}`;
}

function everywhere(packages: string): Record<Family, string> {
  return { debian: packages, fedora: packages, arch: packages };
}
