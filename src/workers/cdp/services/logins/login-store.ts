import type { Area, Change, Contents } from '../../../../core/logins/site-data.ts';

/** A place that holds sites' data: a browser context, the profile, or a hosted key's files. */
export interface LoginStore {
  /** `warn` is told of data that was damaged. */
  read(area: Area, warn: (notice: string) => void): Promise<Contents>;
  /** `now` is what was last read. Gives the changes that took effect, as a later read will show them. */
  write(area: Area, changes: Change[], now: ReadonlyMap<string, string>): Promise<Change[]>;
}
