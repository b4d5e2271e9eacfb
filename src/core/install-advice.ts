const MANAGERS = { debian: 'apt install', fedora: 'dnf install', arch: 'pacman -S' };

type Family = keyof typeof MANAGERS;

/** What Pillion may lack, and the packages that hold it. dnf is given a file where the package's name has changed. */
const WANTS = {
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

export type Want = keyof typeof WANTS;

/** A system is the names that it goes by, most exact first: `['ubuntu', 'debian']`, or `['darwin']`. */
export function systemOf(platform: string, osRelease: string): string[] {
  const namesIn = (key: string) => osRelease.match(`(?:^|\n)${key}=(.*)`)?.[1]?.match(/[\w.-]+/g) ?? [];
  return [...namesIn('ID'), ...namesIn('ID_LIKE'), platform];
}

export function installAdvice(want: Want, system: string[]): string {
  // Ubuntu's Chromium is a snap, whose confinement shuts it out of the state folder.
  if (want === 'browser' && system[0] === 'ubuntu') return "install Chrome from Google's .deb (not the Chromium snap)";
  const family = system.find((name): name is Family => Object.hasOwn(MANAGERS, name));
  const { name, ...packages } = WANTS[want];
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
