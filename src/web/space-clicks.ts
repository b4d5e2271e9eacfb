import { Transform } from 'node:stream';

const RFB_POINTER_EVENT = 5;
const LEFT_BUTTON = 1;
/** About the gap in a quick double click, so presses that arrive as they were made are hardly delayed. */
const MIN_GAP_MS = 100;

/**
 * Passes on a viewer's VNC messages in order, and keeps presses of the left button apart. The display stamps each
 * press as it arrives, and Chrome does not count two with the same time stamp as a double click. Without the gap, a
 * network or a busy machine that delivers both at once would turn a double click into two single ones.
 */
export function spaceClicks(): Transform {
  let pressed = false;
  let lastPress = -Infinity;
  return new Transform({
    transform(message: Buffer, _, done) {
      const wasPressed = pressed;
      if (message[0] === RFB_POINTER_EVENT) pressed = ((message[1] ?? 0) & LEFT_BUTTON) !== 0;
      if (wasPressed || !pressed) return done(null, message);
      const press = () => {
        lastPress = performance.now();
        done(null, message);
      };
      const waitMs = lastPress + MIN_GAP_MS - performance.now();
      if (waitMs > 0) setTimeout(press, waitMs);
      else press();
    },
  });
}
