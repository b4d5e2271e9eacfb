import { watchCopies } from './clipboard.ts';
import { watchDrags } from './files.ts';
import { watchFocus } from './focus.ts';
import { reportHints } from './hints.ts';
import { takeOverPickers, takeOverShownPickers } from './pickers.ts';
import { type ViewerReport, ViewerSubscription } from './subscription.ts';

/** The worker chooses the ids. One viewer may join before the last has left, and must not lose its listeners then. */
const subscriptions = new Map<number, ViewerSubscription>();

/** Starts reporting what a person does in this document, until `leaveViewer` is called with the same id. */
export function joinViewer(id: number): void {
  const viewer = subscribe(id);
  // A full-screen page hides Chrome's address bar, and could draw a false one.
  if (document.fullscreenElement) void document.exitFullscreen();
  watchCopies(viewer);
  watchDrags(viewer);
  watchFocus(viewer);
}

/** Also reports what a screencast cannot show, because Chrome draws it outside the page. Call `joinViewer` first. */
export function joinScreencast(id: number): void {
  const viewer = subscriptions.get(id);
  if (!viewer) return;
  takeOverPickers(viewer);
  takeOverShownPickers(viewer);
  reportHints(viewer);
}

/**
 * Waits for reports, and gives an empty list once the viewer has left. The worker long-polls here because a CDP binding
 * would need the Runtime domain, which a page can detect.
 */
export async function nextViewerReports(id: number): Promise<ViewerReport[]> {
  return subscriptions.get(id)?.nextReports() ?? [];
}

/** Removes every listener that was added under this id. */
export function leaveViewer(id: number): void {
  subscriptions.get(id)?.end();
  subscriptions.delete(id);
}

/** The position of the viewport's top left corner on the display. */
export function viewportCorner(): { x: number; y: number } {
  return { x: screenX + (outerWidth - innerWidth) / 2, y: screenY + outerHeight - innerHeight };
}

/** Whether someone has clicked or typed in this document in the last five seconds. */
export function isUserActive(): boolean {
  return navigator.userActivation.isActive;
}

function subscribe(id: number): ViewerSubscription {
  leaveViewer(id);
  const viewer = new ViewerSubscription();
  subscriptions.set(id, viewer);
  // The worker cannot reach a document in the back/forward cache. It joins afresh if the document is restored.
  viewer.on('pagehide', () => leaveViewer(id));
  return viewer;
}
