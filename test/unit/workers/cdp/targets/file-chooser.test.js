import { expect, test } from 'vitest';
import { FileChooser } from '../../../../../src/workers/cdp/targets/file-chooser.ts';

function recordingSession() {
  const settings = [];
  return { settings, post: (_, { enabled, cancel }) => settings.push(enabled ? (cancel ? 'cancel' : 'hold') : 'open') };
}

test("one owner's release leaves another's interception in place", () => {
  const session = recordingSession();
  const chooser = new FileChooser(() => [session]);
  const [viewer, step] = [chooser.intercept('hold'), chooser.intercept('cancel')];
  step();
  viewer();
  expect(session.settings).toEqual(['hold', 'cancel', 'hold', 'open']);
});

test('a frame that comes later gets the setting too', () => {
  const chooser = new FileChooser(() => []);
  const frame = recordingSession();
  chooser.intercept('hold');
  chooser.follow(frame);
  expect(frame.settings).toEqual(['hold']);
});
