/** The command with which a script thread tells the CDP worker to start the wall check, ahead of the script's result. */
export const SCRIPT_ENDED = 'Pillion.scriptEnded';
export type ScriptEnding = { tab: string; run: number };
