// These run in the page, from their text.

/** Makes the reads that tell whether a person can see each element and text, and draws no conclusion from them. */
export function look() {
  const lines = [];
  const controls = [];
  const range = new Range();
  let read;
  function enter(element) {
    const style = getComputedStyle(element);
    if (style.display === 'none') return;
    read = [style.position, style.overflow, style.visibility, style.opacity, style.filter, style.clipPath];
    read = [style.maskImage, style.backfaceVisibility, style.backgroundColor, style.cursor];
    read = element.getBoundingClientRect();
    if (/^(a|button|input|select)$/.test(element.localName))
      lines.push(`${controls.push(element) - 1} ${element.name || element.textContent}`);
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === 1) enter(child);
      else if (child.data.trim()) readText(child, style, element.childElementCount === 0);
    }
  }
  function readText(text, style, alone) {
    read = [style.fontSize, style.webkitTextFillColor];
    if (!alone) range.selectNodeContents(text);
    read = alone ? style.textIndent : range.getBoundingClientRect();
    lines.push(text.data);
  }
  enter(document.body);
  Object.assign(globalThis, { controls, read });
  return lines.join('\n');
}

export function pointOf(ref) {
  const { left, top, width, height } = globalThis.controls[ref].getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}
