import { frameIdOf } from '../frames.ts';
import { groupsOf } from '../lookup.ts';
import { isPassword } from '../passwords.ts';
import { refuse } from '../refusal.ts';
import { elementOf, findElement, pin } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { isEditor, roleOf } from '../snapshot/roles.ts';
import { isDisabled } from '../snapshot/states.ts';
import { closest, contains, focusedElement, isHtmlOrBody, isInputOrTextArea, parentOf, shadowOf } from '../tree.ts';
import { isVisible, visibilityOf } from '../visibility.ts';
import { obstacleOver } from './aim.ts';
import { controlFor } from './control-for.ts';
import { block, startGuard } from './guard.ts';
import { labelOf, layerOf } from './label.ts';
import { hitOn } from './points-on.ts';

export interface FieldState {
  label: string;
  value: string;
  secret: boolean;
  focused: boolean;
  maxLength: number;
  /** The text that an editor renders, if that may be only part of its value, or is not in its input element. */
  shown?: string;
}

/** A `line`, a `text` or a `part` of an editor is typed into. A `picker` is set whole. A `stepper` takes arrows. */
export type FieldKind = 'line' | 'text' | 'part' | 'picker' | 'stepper';

const PICKERS = ['date', 'time', 'month', 'week', 'datetime-local', 'color', 'range'];
const NOT_FIELDS = ['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image', 'hidden'];
const OTHER_STEPS = groupsOf({ select: 'combobox listbox', check: 'checkbox radio switch' });
/** An editor with more lines than this may be virtualised, and render only some of them. */
const MANY_LINES = 20;

/** Focuses a target's field and selects its text. With a `token`, an input guard keeps keys from other elements. */
export function enterField(id: number, token?: number): FieldState & { id: number; kind: FieldKind } {
  const field = focusField(id);
  const target = findElement(id);
  // If the target is one paragraph of an editor, only that paragraph is replaced.
  const editable = target instanceof HTMLElement && target.isContentEditable;
  const filled = editable && id > 0 && field.childNodes.length > 1 && contains(field, target) ? target : field;
  selectText(filled);
  if (token) holdFocus(token, field);
  return { ...stateOf(field), id: pin(field), kind: filled === field ? kindOf(field) : 'part' };
}

/** Selects the text of the field `id`, or else of the focused field. */
export function selectFieldText(id?: number): void {
  const field = id === undefined ? focusedElement() : elementOf(id);
  if (field) selectText(field);
}

/** The state of a field, or of the one that the page has rendered in its place. `undefined` if neither exists. */
export function fieldState(id: number, targetId: number): FieldState | undefined {
  const target = findElement(id) ?? findElement(targetId);
  const field = target && controlFor(target, isField);
  return field && stateOf(field);
}

/** Blocks keys and text that would go to another element, in case the page moves the focus. */
function holdFocus(token: number, field: Element): void {
  const { own, on } = startGuard(token);
  on(['keydown', 'keypress', 'beforeinput', 'textInput'], (event) => {
    if (hasFocus(field)) return void own.verdict.landed++;
    own.verdict.blocked ??= { fault: focusLost(field) };
    block(event);
  });
}

/** Focuses a target before keys are sent. For `typing`, it must be able to take text, and the caret goes last. */
export function focusForKeys(id: number, typing: boolean): FieldKind | undefined {
  const element = elementOf(id);
  const field = (typing || !canFocus(element)) && controlFor(element, isField);
  if (field && typing) {
    const had = hasFocus(field);
    const focused = focusField(id);
    if (!had) caretToEnd(focused);
    return kindOf(focused);
  }
  if (isHtmlOrBody(element)) {
    window.focus();
    const active = focusedElement();
    if (active instanceof HTMLElement) active.blur();
    return undefined;
  }
  const receiver = field || controlFor(element, canFocus);
  const next = 'name a field, or click it and leave the target out';
  if (!receiver || (typing && /^(button|link|checkbox|radio|switch)$/.test(roleOf(receiver))))
    refuse('NOT_EDITABLE', `${labelOf(element)} takes no ${typing ? 'text' : 'keys'}`, next);
  requireEnabled(receiver);
  const had = hasFocus(receiver);
  markUsed(element);
  focus(receiver);
  if (!hasFocus(receiver)) refuseUnfocused(receiver);
  if (!had && isField(receiver)) caretToEnd(receiver);
  return undefined;
}

interface TypingState {
  /** The child frame that has the focus, if any. */
  frameId?: string;
  field?: FieldState;
  /** A number that identifies the field, to show when the focus has moved to another. */
  serial?: number;
  /** A fingerprint of the field's value and caret, which changes after any key that had an effect. */
  mark: string;
  locked?: boolean;
  full?: boolean;
}

/** Describes the element that would receive keys in this document. */
export function typingState(): TypingState {
  const active = focusedElement();
  if (!active) return { mark: '' };
  markUsed(active);
  if (!isField(active) || kindOf(active) === 'picker') return { frameId: frameIdOf(active), mark: '' };
  const field = stateOf(active);
  const caret = isInputOrTextArea(active) ? `${active.selectionStart} ${active.selectionEnd}` : '';
  if (!serials.has(active)) serials.set(active, ++lastSerial);
  return {
    field,
    serial: serials.get(active),
    locked: isReadOnly(active),
    mark: `${serials.get(active)} ${caret} ${field.value} ${field.shown}`,
    full: field.maxLength > 0 && field.value.length >= field.maxLength,
  };
}

const serials = new WeakMap<Element, number>();
let lastSerial = 0;

export function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !NOT_FIELDS.includes(element.type);
  if (element instanceof HTMLTextAreaElement || isEditor(element)) return true;
  const role = roleOf(element);
  if (element.querySelector('input, textarea, [contenteditable]') || shadowOf(element)) return false;
  return role === 'slider' || role === 'spinbutton' || (role === 'textbox' && canFocus(element));
}

export function hasFocus(element: Element): boolean {
  return contains(element, focusedElement());
}

export function documentHasFocus(): boolean {
  return document.hasFocus();
}

export function focus(element: Element): void {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  if (!document.hasFocus()) window.focus();
  if (!visibilityOf(element).inView)
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  if (!hasFocus(element)) refuseIfBehindModal(element);
  element.focus({ preventScroll: true });
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element))
    refuse('DISABLED', `${labelOf(element)} is disabled`, 'do what the page needs first to enable it');
}

function focusField(id: number, again = true): Element {
  const element = elementOf(id);
  const field = controlFor(element, isField);
  if (!field) {
    const step = element.matches('[type=file]') ? 'upload' : OTHER_STEPS.get(roleOf(element));
    const next = step ? `use the step ${step}` : 'name a field; if a click makes it one, click it first';
    refuse('NOT_EDITABLE', `${labelOf(element)} is not a field that takes text`, next);
  }
  requireEnabled(field);
  focus(field);
  if (!field.isConnected && again) return focusField(id, false);
  // Some fields are read-only until they have the focus, to keep autofill away.
  if (isReadOnly(field))
    refuse('NOT_EDITABLE', `${labelOf(field)} is read-only`, 'if a click opens a picker for it, choose there');
  if (!hasFocus(field)) refuseUnfocused(field);
  markUsed(element);
  markUsed(field);
  return field;
}

/** A script can focus an element behind a modal or a full-page overlay. A person could not, so that is refused. */
function refuseIfBehindModal(element: Element): void {
  const hit = hitOn(element);
  if (!hit || contains(element, hit)) return;
  const layer = layerOf(hit, element);
  const { width, height } = layer.getBoundingClientRect();
  const fillsView = getComputedStyle(layer).position === 'fixed' && width * height > 0.9 * innerWidth * innerHeight;
  const modal = layer.matches(':modal, [aria-modal=true]');
  if (!element.closest('[inert]') && (contains(layer, element) || !(fillsView || modal))) return;
  const { code, what, next } = obstacleOver(element, hit).fault;
  refuse(code, what, next);
}

function refuseUnfocused(element: Element): never {
  if (!element.checkVisibility({ visibilityProperty: true }))
    refuse('NOT_VISIBLE', `${labelOf(element)} is not drawn`, 'open whatever holds it, then observe');
  const hit = hitOn(element);
  const { code, what, next } = hit && !contains(element, hit) ? obstacleOver(element, hit).fault : focusLost(element);
  refuse(code, what, next);
}

function focusLost(element: Element) {
  const active = focusedElement();
  const where = active && active !== document.body ? `moved the focus to ${labelOf(active)}` : 'took the focus away';
  const next = 'act on what has the focus, or use the step type, which follows it';
  return { code: 'NO_EFFECT', what: `${labelOf(element)} did not get the input: the page ${where}`, next } as const;
}

function canFocus(element: Element): boolean {
  return element.hasAttribute('tabindex') || isEditor(element) || (element as HTMLElement).tabIndex >= 0;
}

function isReadOnly(field: Element): boolean {
  if (isInputOrTextArea(field) && field.readOnly) return true;
  return field.ariaReadOnly === 'true' || field.matches('[contenteditable=false]');
}

function kindOf(field: Element): FieldKind {
  if (field instanceof HTMLInputElement) return PICKERS.includes(field.type) ? 'picker' : 'line';
  return !isEditor(field) && /slider|spinbutton/.test(roleOf(field)) ? 'stepper' : 'text';
}

function selectText(field: Element): void {
  if (isInputOrTextArea(field)) field.select();
  else if (field instanceof HTMLElement && field.isContentEditable) getSelection()?.selectAllChildren(field);
}

function caretToEnd(field: Element): void {
  if (kindOf(field) === 'picker' || (isInputOrTextArea(field) && !isVisible(field))) return;
  if (isInputOrTextArea(field) && field.selectionStart !== null)
    field.setSelectionRange(field.value.length, field.value.length);
  else getSelection()?.modify('move', 'forward', 'documentboundary');
}

function stateOf(field: Element): FieldState {
  const native = isInputOrTextArea(field);
  const text = field instanceof HTMLElement && !native ? field.innerText.replace(/\n$/, '') : '';
  const stepped = kindOf(field) === 'stepper' ? field.ariaValueNow : null;
  return {
    label: labelOf(field),
    value: native ? field.value : (stepped ?? withoutPlaceholder(field, text)),
    secret: isPassword(field),
    focused: hasFocus(field),
    maxLength: native ? field.maxLength : -1,
    shown: isHiddenEditorInput(field) ? textAround(field) : text.split('\n').length > MANY_LINES ? text : undefined,
  };
}

/** An empty editor may show its placeholder as a child that is not editable, which is not part of its value. */
function withoutPlaceholder(editor: Element, text: string): string {
  const fixed = editor.querySelector('[contenteditable=false]');
  return fixed?.textContent.trim() === text.trim() ? '' : text;
}

/** Code editors and terminals take keys in a tiny or hidden field, and render the text elsewhere. */
function isHiddenEditorInput(field: Element): boolean {
  if ('editContext' in field && field.editContext && !field.textContent) return true;
  return field instanceof HTMLTextAreaElement && (field.offsetWidth < 20 || !isVisible(field));
}

function textAround(field: Element): string {
  const editor = closest(parentOf(field), (outer) => outer.clientHeight > 20 && outer.clientWidth > 50);
  return editor instanceof HTMLElement ? editor.innerText : '';
}
