import fs from 'node:fs';
import { installAdvice, systemOf, type Want } from '../core/install-advice.ts';

const OS_RELEASE = '/etc/os-release';

export const IS_ROOT = process.getuid?.() === 0;

export function thisSystem(): string[] {
  return systemOf(process.platform, fs.existsSync(OS_RELEASE) ? fs.readFileSync(OS_RELEASE, 'utf8') : '');
}

export function howToInstall(want: Want): string {
  return installAdvice(want, thisSystem());
}
