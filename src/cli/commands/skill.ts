import { built } from '../../actors/paths.ts';

export async function run(): Promise<undefined> {
  console.log(built('../skills/using-pillion'));
}
