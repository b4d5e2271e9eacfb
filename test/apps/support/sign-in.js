/** Signs a lane in through the application's own form, unless the profile is signed in. Gives the last reply. */
export async function signIn(lane, { url, signInPath = '/', user, password }) {
  const page = await lane.open(url + signInPath);
  const fields = [...page.matchAll(/^ *(\w+) textbox (?:"(?:[^"\\]|\\.)*")?(.*)/gm)];
  const index = fields.findIndex(([, , states]) => /(^| )password\b/.test(states));
  if (!password || index < 1) return page;
  return lane.act(
    { do: 'fill', ref: fields[index - 1][1], text: user },
    { do: 'fill', ref: fields[index][1], text: password },
    { do: 'press', text: 'Enter' },
  );
}
