import type { Content, Part } from '../../core/page/content.ts';
import { frameIdOf } from '../frames.ts';
import { selectedLabelsOf } from '../labels.ts';
import { setOf } from '../lookup.ts';
import { isPassword } from '../passwords.ts';
import { standInFor } from '../stand-in.ts';
import { iconWords } from '../tooltips.ts';
import type { Visibility } from '../visibility.ts';

const LEAVES = setOf('input select textarea img iframe frame video audio progress meter object embed');
const MAX_ICON_PX = 32;

/** Whether an element shows something other than its children, as a field or an image does. */
export function isLeaf(element: Element): boolean {
  return LEAVES.has(element.localName);
}

export function leafContent(visibility: Visibility): Content | undefined {
  const { element, visible } = visibility;
  const ticks = element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
  if (ticks && (visible || standInFor(element, visibility)))
    return tick(element.indeterminate ? 'mixed' : element.checked);
  if (!visible) return undefined;
  if (element instanceof HTMLImageElement) return image(element, visibility);
  if (element instanceof HTMLInputElement) return input(element);
  if (element instanceof HTMLSelectElement) return field(selectedLabelsOf(element).join(', '));
  if (element instanceof HTMLTextAreaElement && isPassword(element)) return field('password');
  if (element instanceof HTMLTextAreaElement)
    return element.value.includes('\n') ? { kind: 'pre', kids: [element.value] } : typed(element);
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
    return field(element.matches(':indeterminate') ? 'in progress' : `${element.value} of ${element.max}`);
  if (element instanceof HTMLMediaElement) {
    const { currentSrc: value, localName } = element;
    return /^(https?|file):/.test(value) ? { kind: 'link', kids: [localName], value } : field(localName);
  }
  const value = frameIdOf(element);
  return value ? { kind: 'frame', kids: [], value } : undefined;
}

export function tick(checked: boolean | 'mixed'): Part {
  return field(checked === 'mixed' ? '-' : checked ? 'x' : ' ');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function input(element: HTMLInputElement): Content {
  const { type, value, files, alt } = element;
  if (isPassword(element)) return field(value ? 'password: filled' : 'password');
  if (type === 'file') return field([...(files ?? [])].map(({ name }) => name).join(', ') || 'no file');
  if (['button', 'submit', 'reset', 'image'].includes(type)) return ` ${oneLine(alt || value || type)} `;
  return typed(element);
}

function typed({ value, placeholder }: HTMLInputElement | HTMLTextAreaElement): Part {
  return field(oneLine(value) || (placeholder ? `empty: ${oneLine(placeholder)}` : 'empty'));
}

function field(text: string): Part {
  return { kind: 'field', kids: [text] };
}

function image(element: HTMLImageElement, { box }: Visibility): Part | undefined {
  const words = oneLine(element.alt) || iconWords(element);
  // An empty `alt` marks an image as decoration.
  if (!words && element.hasAttribute('alt')) return undefined;
  const address = element.currentSrc || element.src;
  const value = address.startsWith('data:') ? `${address.slice(0, 40).split(/[;,]/)[0]},…` : address;
  const small = Math.max(box.right - box.left, box.bottom - box.top) <= MAX_ICON_PX;
  return { kind: small ? 'icon' : 'image', kids: words ? [words] : [], value };
}
