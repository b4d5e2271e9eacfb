import { engines } from '../../../package.json';
import { type Finding, ok, problem } from './finding.ts';

export function checkNode(): Finding {
  const [version, least] = [process.versions.node, engines.node.replace('>=', '')];
  return version.localeCompare(least, 'en', { numeric: true }) >= 0
    ? ok('node', `${version}, at ${process.execPath}`)
    : problem('node', `${version} is too old`, `install Node ${least} or later`);
}
