// pdf.js needs a `DOMMatrix` as it loads, and for the outlines of bitmap glyphs. Nothing is drawn here, so the
// matrix need not compute, and pdf.js can do without its native canvas package.

class DOMMatrix {
  scaleSelf = () => this;
  translateSelf = () => this;
}

Object.assign(globalThis, { DOMMatrix });
