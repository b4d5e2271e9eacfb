import { installAdvice, type Requirement } from './install-advice.ts';
import { linux } from './linux.ts';
import { macos } from './macos.ts';
import type { Platform } from './platform.ts';
import { windows } from './windows.ts';

export const platform: Platform = { darwin: macos, win32: windows }[String(process.platform)] ?? linux;

export const IS_ROOT = process.getuid?.() === 0;

export function howToInstall(requirement: Requirement): string {
  return installAdvice(requirement, platform.systemNames());
}
