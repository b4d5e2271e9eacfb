/**
 * A page with a list that draws only the rows near its scroll position. `layout` is how it leaves room for the others,
 * and `text` is the source of a function from a row's number to its words, or to a promise of them.
 */
export function virtualList({ rows = 120, layout = 'absolute', text = '(n) => "Order " + n', scroller = 'pane' } = {}) {
  const overflow = { pane: 'height:300px;overflow:auto', window: '', wheel: 'height:300px;overflow:hidden' }[scroller];
  return `<!doctype html><h1>Orders</h1><div id=pane style="${overflow}"><div id=list style="position:relative"></div></div><p>The end</p>
    <script>
      const [count, layout, scroller] = ${JSON.stringify([rows, layout, scroller])};
      let offset = 0;
      const position = () => ({ pane: pane.scrollTop, window: Math.max(0, -list.getBoundingClientRect().top), wheel: offset })[scroller];
      const spacer = (rows) => Object.assign(document.createElement('div'), { style: 'height:' + rows * 30 + 'px' });
      function draw() {
        const first = Math.max(0, Math.floor(position() / 30) - 1);
        const end = Math.min(count, first + (scroller === 'window' ? 32 : 13));
        const drawn = Array.from({ length: end - first }, (_, index) => {
          const row = Object.assign(spacer(1), { className: 'row' });
          if (layout === 'absolute') row.style.cssText += ';position:absolute;top:' + (first + index) * 30 + 'px';
          const words = (${text})(first + index + 1);
          row.textContent = words.then ? 'Loading' : words;
          words.then?.((late) => (row.textContent = late));
          return row;
        });
        if (layout === 'absolute') list.style.height = count * 30 + 'px';
        if (layout === 'padding') list.style.padding = first * 30 + 'px 0 ' + (count - end) * 30 + 'px';
        list.replaceChildren(...(layout === 'spacers' ? [spacer(first), ...drawn, spacer(count - end)] : drawn));
      }
      (scroller === 'window' ? window : pane).addEventListener('scroll', draw);
      if (scroller === 'wheel') pane.addEventListener('wheel', (event) => {
        event.preventDefault();
        offset = Math.max(0, Math.min(count * 30 - 300, offset + event.deltaY / 2));
        list.style.top = -offset + 'px';
        draw();
      });
      draw();
    </script>`;
}

export function orders(count) {
  return Array.from({ length: count }, (_, index) => `Order ${index + 1}`);
}
