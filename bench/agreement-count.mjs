import fs from 'node:fs';
import path from 'node:path';

const LINE = /^ *(?:e\d+ )?([a-z]+)(?: ("(?:[^"\\]|\\.)*"))?/;
/** A native list's options stand on its own line. */
const OPTIONS = / options=(\[(?:"(?:[^"\\]|\\.)*",?)*\])/;

/**
 * Compares the visible controls in Chrome's accessibility tree with an uncut report of the lane's tab.
 * Each line of the report can stand for one control only. `call(tool, args)` is bound to the lane, and may save in `folder`.
 */
export async function compareWithChrome(call, folder) {
  const own = fs.mkdtempSync(path.join(folder, 'agreement-'));
  const [theirs, ours] = [path.join(own, 'chrome.json'), path.join(own, 'report.txt')];
  const source = `const controls = await (${chromeControls})(page, context);
    await fs.writeFile(${JSON.stringify(theirs)}, JSON.stringify(controls));`;
  await call('script', { source, checkWall: false });
  await call('observe', { saveTo: ours });
  const [{ controls, all }, report] = [JSON.parse(fs.readFileSync(theirs, 'utf8')), fs.readFileSync(ours, 'utf8')];
  fs.rmSync(own, { recursive: true });

  const unused = new Map();
  for (const line of report.split('\n')) {
    const [, role, name = '""'] = LINE.exec(line) ?? [];
    const options = JSON.parse(OPTIONS.exec(line)?.[1] ?? '[]').map((name) => ({ role: 'option', name }));
    for (const key of [{ role, name: JSON.parse(name) }, ...options].map(keyOf))
      unused.set(key, (unused.get(key) ?? 0) + 1);
  }
  const missing = controls.map(keyOf).filter((key) => {
    const left = unused.get(key) ?? 0;
    unused.set(key, left - 1);
    return left <= 0;
  });
  return { total: controls.length, unseen: all - controls.length, missing, report };
}

/** Reports leave an icon font's glyphs out of names, and add marks. */
const plain = (name) => name.replace(/\p{Co}|~~|<\/?su[bp]>/gu, '').replace(/\s+/g, ' ');
const keyOf = ({ role, name }) => `${role} ${JSON.stringify(plain(name).trim())}`;

/** Lists the controls in Chrome's accessibility tree. It runs as a script, and shares no code with the reports. */
async function chromeControls(page, context) {
  const ARIA = `button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton scrollbar
    tab menuitem menuitemcheckbox menuitemradio treeitem gridcell doc-backlink doc-biblioref doc-glossref doc-noteref`;
  const roles = new Map([
    ...ARIA.split(/\s+/).map((role) => [role, role]),
    ...['Date', 'DateTime', 'InputTime', 'ColorWell'].map((role) => [role, 'textbox']),
    ...['DisclosureTriangle', 'DisclosureTriangleGrouped'].map((role) => [role, 'button']),
  ]);

  /** An element is visible if Chrome draws more than a pixel of it each way, after clipping. */
  async function visible(...elements) {
    const areas = new Map();
    await new Promise((resolve) => {
      const note = (entries) => {
        for (const { target, intersectionRect } of entries) areas.set(target, intersectionRect);
        if (areas.size === new Set(elements).size) resolve(observer.disconnect());
      };
      const observer = new IntersectionObserver(note, { rootMargin: `${scrollY}px 9999999px 9999999px ${scrollX}px` });
      for (const element of elements) observer.observe(element);
    });
    return elements.map((element) => {
      // A date field is one textbox, whatever parts Chrome draws in it.
      if (element.getRootNode().host?.localName === 'input') return false;
      // A transparent input over a styled element counts as visible.
      const face = (element.localName === 'input' && element.parentElement) || element;
      const { width, height } = areas.get(element);
      return width > 1 && height > 1 && face.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    });
  }

  await page.waitForFunction(() => {
    const moving = (root) =>
      root
        .getAnimations()
        .some(({ playState, effect }) => playState === 'running' && effect.getTiming().iterations !== Infinity) ||
      [...root.querySelectorAll('*')].some(({ shadowRoot }) => shadowRoot && moving(shadowRoot));
    return !moving(document);
  });
  const session = await context.newCDPSession(page);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = nodes.flatMap(({ ignored, role, name, properties = [], backendDOMNodeId }) => {
    const has = (key) => properties.some((property) => property.name === key && property.value.value);
    const editor = role?.value === 'generic' && has('editable') && has('focusable');
    const ours = editor ? 'textbox' : roles.get(role?.value);
    return ours && !ignored ? [{ role: ours, name: name?.value ?? '', backendNodeId: backendDOMNodeId }] : [];
  });
  if (controls.length === 0) throw new Error(`Chrome finds no controls in ${page.url()}`);
  const handles = await Promise.all(
    controls.map(async ({ backendNodeId }) => ({
      objectId: (await session.send('DOM.resolveNode', { backendNodeId })).object.objectId,
    })),
  );
  const { result } = await session.send('Runtime.callFunctionOn', {
    ...handles[0],
    functionDeclaration: String(visible),
    arguments: handles,
    awaitPromise: true,
    returnByValue: true,
  });
  await session.detach();
  return { controls: controls.filter((_, index) => result.value[index]), all: controls.length };
}
