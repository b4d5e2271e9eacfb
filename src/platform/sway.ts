import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** A container in sway's tree. One with a pid is a window. */
interface SwayNode {
  id: number;
  pid?: number;
  rect: { width: number; height: number };
  nodes: SwayNode[];
  floating_nodes: SwayNode[];
}

/** swaymsg's exit code when sway rejects a command, as it does when the command matches no window. */
const REJECTED = 2;

/** The command that makes a floating window cover the screen. */
export const FILL_SCREEN = 'resize set 100 ppt 100 ppt, move position 0 0';

/** Sends a message to the sway that listens on `socket`, and returns its answer as JSON text. */
export async function swaymsg(socket: string, args: string[], timeout = 5000): Promise<string> {
  return (await promisify(execFile)('swaymsg', ['--socket', socket, '--raw', ...args], { timeout })).stdout;
}

/** Runs a command on a window, unless that window has closed meanwhile. */
export async function commandWindow(socket: string, id: number, command: string): Promise<void> {
  await swaymsg(socket, [`[con_id=${id}] ${command}`]).catch((error) => {
    if (error.code !== REJECTED) throw error;
  });
}

/** The screen's size, and its windows in the order of their opening. */
export async function listWindows(socket: string) {
  const root: SwayNode = JSON.parse(await swaymsg(socket, ['--type', 'get_tree']));
  const under = (node: SwayNode): SwayNode[] =>
    node.pid ? [node] : [...node.nodes, ...node.floating_nodes].flatMap(under);
  const fills = ({ rect }: SwayNode) => rect.width >= root.rect.width && rect.height >= root.rect.height;
  const windows = under(root).map((node) => ({ id: node.id, fillsScreen: fills(node) }));
  return { screen: root.rect, windows: windows.sort((one, other) => one.id - other.id) };
}
