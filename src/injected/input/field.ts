import type { Fault } from '../../core/fault.ts';
import { frameIdOf } from '../frames.ts';
import { groupsOf } from '../lookup.ts';
import { isPassword } from '../passwords.ts';
import { refuse } from '../refusal.ts';
import { elementOf, findElement, pin } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { isEditor, roleOf } from '../snapshot/roles.ts';
import { isDisabled } from '../snapshot/states.ts';
import { contains, focusedElement, isHtmlOrBody, isInputOrTextArea, shadowOf } from '../tree.ts';
import { isVisible, visibilityOf } from '../visibility.ts';
import { obstacleOver } from './aim.ts';
import { controlFor } from './control-for.ts';
import { drawnTextOf, isCodeEditor, isHiddenEditorInput } from './editor.ts';
import { block, startGuard } from './guard.ts';
import { labelOf } from './label.ts';
import { disabledFault, modalOver } from './obstructed.ts';
import { hitOn } from './points-on.ts';
import { keysReceived } from './received.ts';
import { successorOf } from './successor.ts';

export interface FieldState {
  label: string;
  value: string;
  secret: boolean;
  focused: boolean;
  maxLength: number;
  format: TextFormat;
  /** The text that an editor renders, if its input element is hidden. */
  shown?: string;
}

/** What a field holds, which decides how far it may reformat its text. `plain` is a text area's. */
export type TextFormat = 'number' | 'line' | 'plain' | 'rich' | 'code';

/** A `line`, a `text` or a `part` of an editor is typed into. A `picker` is set whole. A `stepper` takes arrows. */
export type FieldKind = 'line' | 'text' | 'part' | 'picker' | 'stepper';

const PICKERS = ['date', 'time', 'month', 'week', 'datetime-local', 'color', 'range'];
const NOT_FIELDS = ['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image', 'hidden'];
const OTHER_STEPS = groupsOf({ select: 'combobox listbox', check: 'checkbox radio switch' });

/** The field that was last entered or typed into, which the page may have removed since. */
let lastField: Element | undefined;

/** Focuses a target's field and selects its text. With a `token`, an input guard keeps keys from other elements. */
export function enterField(id: number, token?: number): FieldState & { id: number; kind: FieldKind } {
  const field = focusField(id);
  const target = findElement(id);
  // If the target is one paragraph of an editor, only that paragraph is replaced.
  const editable = target instanceof HTMLElement && target.isContentEditable;
  const filled = editable && id > 0 && field.childNodes.length > 1 && contains(field, target) ? target : field;
  // `fill` selects an editor's text with Select All. Where all is selected already, block editors select every block.
  const bySelectAll = token && filled === field && field instanceof HTMLElement && field.isContentEditable;
  if (bySelectAll) getSelection()?.collapse(field, field.childNodes.length);
  else selectText(filled);
  if (token) holdFocus(token, field);
  lastField = field;
  return { ...stateOf(field), id: pin(field), kind: filled === field ? kindOf(field) : 'part' };
}

/** Selects the text of the field `id`, or else of the focused field. */
export function selectFieldText(id?: number): void {
  const field = id === undefined ? focusedElement() : elementOf(id);
  if (field) selectText(field);
}

/** The state of a field, or of the one that the page has rendered in its place. `undefined` if neither exists. */
export function fieldState(id: number, targetId: number): FieldState | undefined {
  const target = findElement(id) ?? findElement(targetId) ?? (lastField && successorOf(lastField));
  const field = target && controlFor(target, isField);
  return field && stateOf(field);
}

/** Why a field takes no text now, if the cause is not the text. */
export function fieldObstacle(id: number): Fault | undefined {
  const field = findElement(id);
  if (!field) return undefined;
  if (isDisabled(field)) return disabledFault(field);
  return isReadOnly(field) ? readOnlyFault(field) : hasFocus(field) ? undefined : modalOver(field);
}

/** Selects a focused editor's text if Select All has not, and returns whether it had to. */
export function completeSelection(id: number): boolean {
  const field = findElement(id);
  const missed =
    field instanceof HTMLElement && field.isContentEditable && hasFocus(field) && getSelection()?.type !== 'Range';
  if (missed) selectText(field);
  return missed;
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
  /** The field's id, which shows when the focus has moved to another. */
  id?: number;
  /** How many keys the document has received. */
  keys?: number;
  /** A fingerprint of the field's value and caret, which changes after any key that had an effect. */
  mark: string;
  locked?: boolean;
  full?: boolean;
}

/** Describes the element that would receive keys in this document. */
export function typingState(): TypingState {
  const active = focusedElement();
  const keys = keysReceived();
  if (!active) return { keys, mark: '' };
  markUsed(active);
  if (!isField(active) || kindOf(active) === 'picker') return { frameId: frameIdOf(active), keys, mark: '' };
  const field = stateOf(active);
  const caret = isInputOrTextArea(active) ? `${active.selectionStart} ${active.selectionEnd}` : '';
  const id = pin(active);
  return {
    field,
    id,
    keys,
    locked: isReadOnly(active) || active.matches(':disabled'),
    mark: `${id} ${caret} ${field.value} ${field.shown}`,
    full: field.maxLength > 0 && field.value.length >= field.maxLength,
  };
}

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
  // A script can focus an element behind a modal. A person could not, so that is refused.
  const covered = !hasFocus(element) && modalOver(element);
  if (covered) refuseWith(covered);
  element.focus({ preventScroll: true });
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element)) refuseWith(disabledFault(element));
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
  if (isReadOnly(field)) refuseWith(readOnlyFault(field));
  requireEnabled(field);
  if (!hasFocus(field)) refuseUnfocused(field);
  markUsed(element);
  markUsed(field);
  return field;
}

function readOnlyFault(field: Element): Fault {
  const next = 'if a click opens a picker for it, choose there';
  return { code: 'NOT_EDITABLE', what: `${labelOf(field)} is read-only`, next };
}

function refuseWith({ code, what, next }: Fault): never {
  refuse(code, what, next);
}

function refuseUnfocused(element: Element): never {
  if (!element.checkVisibility({ visibilityProperty: true }))
    refuse('NOT_VISIBLE', `${labelOf(element)} is not drawn`, 'open whatever holds it, then observe');
  const hit = hitOn(element);
  refuseWith(hit && !contains(element, hit) ? obstacleOver(element, hit).fault : focusLost(element));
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
    format: formatOf(field),
    shown: isHiddenEditorInput(field) ? drawnTextOf(field) : undefined,
  };
}

function formatOf(field: Element): TextFormat {
  if (field instanceof HTMLInputElement) return field.type === 'number' ? 'number' : 'line';
  if (kindOf(field) === 'stepper') return 'line';
  if (isCodeEditor(field)) return 'code';
  return field instanceof HTMLTextAreaElement ? 'plain' : 'rich';
}

/** An empty editor may show its placeholder as a child that is not editable, which is not part of its value. */
function withoutPlaceholder(editor: Element, text: string): string {
  const fixed = editor.querySelector('[contenteditable=false]');
  return fixed?.textContent.trim() === text.trim() ? '' : text;
}
