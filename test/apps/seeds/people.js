const FIRST = 'Bob Carla Dmitri Elif Farid Greta Hiro Inés Jonas Kemi Lars Mei'.split(' ');
const LAST = 'Baker Conti Dahl Okafor Novak Sato Müller'.split(' ');

/** A made-up person. The first 84 differ from one another. */
export function person(index) {
  const [first, last] = [FIRST[index % FIRST.length], LAST[index % LAST.length]];
  const mailbox = `${first}.${last}`.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  return { name: `${first} ${last}`, email: `${mailbox}@example.test` };
}
