import type { Variables } from '../core/settings.ts';

/** Everything that Pillion does differently from one operating system to the next. */
export interface Platform {
  /** The modifier key of shortcuts such as copy and paste. */
  primaryModifier: 'Control' | 'Meta';
  /** Whether an arrow key opens a closed `<select>`, where elsewhere it selects the next option. */
  arrowKeyOpensSelect: boolean;

  /** Whether a real path belongs to the system or is shared between users, and so is no project's folder. */
  isSystemFolder(folder: string): boolean;
  /** The folder for sockets and other files of running programs. `id` is a hash of the state folder's path. */
  runFolder(state: string, id: string): string;
  socketPath(runFolder: string, id: string, name: string): string;
  /** Removes the socket file that a killed process left, on which `listen` would fail. */
  removeStaleSocket(socket: string): void;
  /** Lets only this user connect to a listening socket. */
  restrictSocket(socket: string): void;
  shellQuote(word: string): string;

  /** The pid to give `process.kill` to signal a detached process along with its children, where that is possible. */
  groupPid(leader: number): number;
  /** An opaque start time, which tells a process from a later one with its pid. `undefined` if it is not running. */
  startTimeOf(pid: number): string | undefined;
  commandLineOf(pid: number): string;
  /** Every process that is not a zombie. Missing where they cannot be listed cheaply. */
  listProcesses?(): { pid: number; group: number }[];
  /** The file that a process writes its stderr to. */
  stderrFileOf?(pid: number): string | undefined;

  /** Where Chrome or Chromium may be installed, as paths or as names on the PATH, in order of preference. */
  chromeExecutables(): string[];
  /** The default user data folders of the person's own browsers. */
  chromeProfiles(): string[];
  /** Whether Chrome can run in a display of Pillion's own, and needs an X display to open a window on the desktop. */
  hasDisplayServers: boolean;
  /** Whether the keyring is reached over D-Bus, and Chrome's password store is chosen by a flag. */
  usesDBus: boolean;

  hasDesktop(variables: Variables): boolean;
  /** The environment variables that a program needs to reach the person's desktop. */
  findDesktop(): Record<string, string>;
  /** The command that shows a notification. The body is passed as data, and never becomes part of a script. */
  notifyCommand(title: string, body: string): { file: string; args: string[]; env?: Variables };
  /** The names that the system goes by, the most exact first, such as `['ubuntu', 'debian', 'linux']`. */
  systemNames(): string[];
}
