import { element, write } from './dom.ts';

const reason = element('reason', HTMLElement);
const toggle = element('whole-reason', HTMLButtonElement);

/** Offers a button that unfolds the agent's reason, whenever the heading has no room for all of it. */
export function setUpReason(): void {
  toggle.addEventListener('click', () => {
    const unfold = toggle.ariaExpanded !== 'true';
    toggle.ariaExpanded = String(unfold);
    toggle.textContent = unfold ? 'Less' : 'More';
    reason.scrollTop = 0;
    offerToggle();
  });
  addEventListener('resize', offerToggle);
}

export function showReason(text: string): void {
  if (reason.textContent === text) return;
  write('reason', text);
  offerToggle();
}

function offerToggle(): void {
  if (toggle.ariaExpanded === 'true') return;
  // The button takes room from the text, which may fit without it.
  const hadFocus = document.activeElement === toggle;
  toggle.hidden = true;
  toggle.hidden = reason.scrollHeight <= reason.clientHeight + 1;
  if (hadFocus) toggle.focus();
}
