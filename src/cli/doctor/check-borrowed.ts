import { locate } from '../../actors/borrowed/locate.ts';
import { describeSource, MAIN_BROWSER } from '../../core/browser/source.ts';
import { type Settings, sourcesOf } from '../../core/settings.ts';
import { type Finding, ok, problemFrom } from './finding.ts';

/** The browsers that Pillion does not start. None is connected to, since a person's Chrome would ask them. */
export function checkBorrowed(settings: Settings): Promise<Finding[]> {
  const borrowed = [...sourcesOf(settings)].filter(([, source]) => source !== 'own');
  return Promise.all(
    borrowed.map(async ([name, source]) => {
      const prefix = name === MAIN_BROWSER ? '' : `${name}: `;
      try {
        await locate(source, settings);
        const found = source.startsWith('ws') ? 'will be tried with the first call' : 'allows remote debugging';
        return ok('browser', `${prefix}${describeSource(source)} ${found}`);
      } catch (error) {
        const finding = problemFrom('browser', error);
        return { ...finding, what: prefix + finding.what };
      }
    }),
  );
}
