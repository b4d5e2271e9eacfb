import type { Content } from '../../core/page/content.ts';
import { frameIdOf } from '../frames.ts';
import { setOf } from '../lookup.ts';
import { isPassword } from '../passwords.ts';
import { isElement, isText, shadowOf } from '../tree.ts';
import type { VisibilityCache } from './visibility-cache.ts';

const VOID = setOf('area base br col embed hr img input link meta source track wbr');
const RAW = new Set(['script', 'style', 'noscript']);
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Serialises an element. Unlike `outerHTML`, this includes shadow roots and frames, and leaves out passwords. */
export function markupOf(root: Element, cache: VisibilityCache): Content[] {
  const contents: Content[] = [];
  let text = '';

  const children = (parent: Node, raw: boolean) => {
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (isElement(child)) write(child);
      else if (isText(child)) text += raw ? child.data : child.data.replace(/[&<>]/g, entity);
      else if (child instanceof Comment) text += `<!--${child.data}-->`;
    }
  };
  const write = (element: Element) => {
    const tag = element.localName;
    text += `<${tag}${attributesOf(element)}>`;
    if (VOID.has(tag)) return;
    cache.noteHostCandidate(element);
    const [shadow, value] = [shadowOf(element), frameIdOf(element)];
    if (shadow) {
      text += `<template shadowrootmode="${shadow.mode}">`;
      children(shadow, false);
      text += '</template>';
    }
    if (value) {
      contents.push(text, { kind: 'frame', kids: [], value });
      text = '';
    } else children(element instanceof HTMLTemplateElement ? element.content : element, RAW.has(tag));
    text += `</${tag}>`;
  };
  write(root);
  return [...contents, text];
}

function attributesOf(element: Element): string {
  const secret = isPassword(element) ? (element as HTMLInputElement).value : undefined;
  let text = '';
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? '';
    // Frameworks copy a typed password into the `value` attribute, and some into attributes of their own.
    if (secret !== undefined && (name === 'value' || (secret && name !== 'type' && value.includes(secret)))) continue;
    // `srcdoc` is left out because the frame's live document is included instead.
    if (name !== 'srcdoc') text += ` ${name}="${value.replace(/[&"<>]/g, entity)}"`;
  }
  return text;
}

function entity(sign: string): string {
  return ENTITIES[sign] ?? sign;
}
