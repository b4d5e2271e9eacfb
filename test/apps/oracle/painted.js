/** The computed styles that decide whether something is painted where a person can see it. */
export const STYLES = [
  'display',
  'visibility',
  'content-visibility',
  'opacity',
  'position',
  'overflow-x',
  'overflow-y',
  'clip',
  'clip-path',
  'transform',
  'font-size',
  '-webkit-text-fill-color',
  'white-space-collapse',
];

const PSEUDO_ORDER = { marker: -3, before: -2, 'first-letter': -1, after: 1 };
const AXES = [
  ['overflow-x', 0],
  ['overflow-y', 1],
];

/**
 * Turns a `DOMSnapshot` into one tree, with each frame's document inside its element. A node has `visible`, and `runs`
 * if Chrome laid out text for it. An area is `[[left, right], [top, bottom]]`, in its document's coordinates.
 */
export function paintedTree(snapshot, documentIndex = 0, frameShows = true) {
  const document = snapshot.documents[documentIndex];
  const nodes = nodesOf(document, snapshot.strings);
  addLayout(nodes, document, snapshot.strings);
  const [root] = nodes;
  const [width, height] = root.area?.map(([from, to]) => to - from) ?? [0, 0];
  const { scrollOffsetX: x, scrollOffsetY: y, contentWidth, contentHeight } = document;
  const page = { whole: areaOf([0, 0, contentWidth, contentHeight]), screen: areaOf([x, y, width, height]) };

  function mark(node, outerOpacity) {
    const opacity = outerOpacity * Number(node.tag === '#text' ? 1 : (node.style?.opacity ?? 1));
    const painted = frameShows && node.style?.visibility === 'visible';
    const shows = (area) => painted && opacity > 0 && canBeReached(area, node, page);
    for (const run of node.runs) run.visible = hasInk(node.style) && run.boxes.some(shows);
    for (const child of node.children) mark(child, skips(node, child) ? 0 : opacity);
    const own = node.runs.length > 0 ? node.runs.some(({ visible }) => visible) : node.area && shows(node.area);
    node.visible = Boolean(own) || node.children.some(({ visible }) => visible);
    if (node.frame !== undefined)
      node.children = [{ ...paintedTree(snapshot, node.frame, node.visible), parent: node }];
  }
  mark(root, 1);
  return root;
}

function nodesOf({ nodes: table }, strings) {
  const rare = ({ index, value }) => new Map(index.map((at, position) => [at, value[position]]));
  const [pseudoTypes, frames] = [rare(table.pseudoType), rare(table.contentDocumentIndex)];
  const nodes = table.nodeName.map((name, index) => {
    const pairs = table.attributes[index].map((at) => strings[at] ?? '');
    return {
      id: table.backendNodeId[index],
      tag: strings[name].toLowerCase(),
      data: strings[table.nodeValue[index]] ?? '',
      attributes: Object.fromEntries(pairs.flatMap((key, at) => (at % 2 ? [] : [[key, pairs[at + 1]]]))),
      pseudo: strings[pseudoTypes.get(index)],
      frame: frames.get(index),
      children: [],
      runs: [],
    };
  });
  nodes.forEach((node, index) => {
    node.parent = nodes[table.parentIndex[index]];
    node.parent?.children.push(node);
  });
  const order = ({ pseudo }) => PSEUDO_ORDER[pseudo] ?? 0;
  for (const { children } of nodes) children.sort((a, b) => order(a) - order(b));
  return nodes;
}

function addLayout(nodes, { layout, textBoxes }, strings) {
  const runs = layout.nodeIndex.map((at, index) => {
    const node = nodes[at];
    // A pseudo-element has one entry for its box, and then one for each piece of its content.
    node.area ??= areaOf(layout.bounds[index]);
    node.style ??= Object.fromEntries(STYLES.map((name, n) => [name, strings[layout.styles[index][n]]]));
    node.scroll ??= layout.scrollRects[index];
    const text = strings[layout.text[index]];
    if (text === undefined) return undefined;
    node.runs.push({ text, boxes: [] });
    return node.runs.at(-1);
  });
  textBoxes.layoutIndex.forEach((at, index) => {
    runs[at]?.boxes.push(areaOf(textBoxes.bounds[index]));
  });
}

const areaOf = ([x, y, width, height]) => [
  [x, x + width],
  [y, y + height],
];
const overlap = ([from, to], [start, end]) => [Math.max(from, start), Math.min(to, end)];
const isMoreThanAPixel = (area) => area.every(([from, to]) => to - from > 1);

/** Chrome lays out the content of a closed `details` if a script measures it, but still does not paint it. */
function skips({ tag, attributes, style }, child) {
  const closed = tag === 'details' && attributes.open === undefined && child.tag !== 'summary' && !child.pseudo;
  return closed || style?.['content-visibility'] === 'hidden';
}

function hasInk(style) {
  return Number.parseFloat(style['font-size']) > 1 && !/^rgba\(.*, 0\)$/.test(style['-webkit-text-fill-color']);
}

/** Whether more than a pixel of an area is left by the boxes that clip it, after any scrolling. */
function canBeReached(start, node, page) {
  const area = [...start];
  let position = 'static';
  for (let box = node; box; box = box.parent) {
    const { style } = box;
    if (!style || box.tag.startsWith('#')) continue;
    if (isClippedAway(style)) return false;
    const holds = style.transform !== 'none' || (position === 'absolute' && style.position !== 'static');
    if ((position === 'absolute' || position === 'fixed') && !holds) continue;
    position = style.position;
    // The overflow of the root and of the body belongs to the window.
    if (style.display === 'inline' || box.tag === 'html' || box.tag === 'body') continue;
    for (const [overflow, axis] of AXES) {
      if (style[overflow] === 'visible') continue;
      const scrolls = /auto|scroll/.test(style[overflow]) && box.scroll.length > 0;
      const canScrollTo = scrolls && area[axis][1] > box.area[axis][0] - Math.abs(box.scroll[axis]);
      if (!isMoreThanAPixel(area)) return false;
      area[axis] = canScrollTo ? box.area[axis] : overlap(area[axis], box.area[axis]);
    }
  }
  const limit = position === 'fixed' ? page.screen : page.whole;
  return isMoreThanAPixel(area.map((span, axis) => overlap(span, limit[axis])));
}

/** The two ways in which pages clip an element to nothing, to keep it for screen readers. */
function isClippedAway({ clip, 'clip-path': path, position }) {
  if (/^inset\((50|100)%\)$/.test(path)) return true;
  if (clip === 'auto' || (position !== 'absolute' && position !== 'fixed')) return false;
  const [top, right, bottom, left] = clip.slice('rect('.length).split(',').map(Number.parseFloat);
  return right - left <= 1 || bottom - top <= 1;
}
