// The pages are the same on every run. Their sizes count elements.
const ADJECTIVES = [
  'Walnut',
  'Linen',
  'Copper',
  'Slate',
  'Amber',
  'Woven',
  'Nordic',
  'Compact',
  'Folding',
  'Classic',
  'Matte',
];
const NOUNS = [
  'desk',
  'lamp',
  'kettle',
  'shelf',
  'blanket',
  'stool',
  'planter',
  'mirror',
  'basket',
  'clock',
  'bench',
  'tray',
  'rug',
];
const CITIES = ['Oslo', 'Lima', 'Accra', 'Hanoi', 'Porto', 'Quito', 'Perth'];

const pick = (list, i) => list[i % list.length];
const range = (count) => Array.from({ length: count }, (_, i) => i);
const repeat = (count, make) => range(count).map(make).join('');
const price = (i) => `$${9 + ((i * 37) % 290)}.${String((i * 53) % 100).padStart(2, '0')}`;
const product = (i) => `${pick(ADJECTIVES, i)} ${pick(NOUNS, i)} no. ${1000 + i}`;
const order = (i) => `ORD-${10000 + i}`;

const STYLE = `<style>body { font: 15px sans-serif; margin: 16px } label { display: block; margin: 6px 0 }
  nav ul, .grid { display: flex; flex-wrap: wrap; gap: 12px; padding: 0; list-style: none }
  .card { width: 220px; padding: 8px; border: 1px solid #ccc; border-radius: 6px } .card img { width: 100%; height: 90px }
  aside label { display: inline-block } td, th { padding: 2px 10px }</style>`;

// Every page starts with a heading that tells visits apart, and two buttons that rewrite a second heading.
const page = (title, body) => `<html lang="en"><title>${title}</title>${STYLE}
  <h1 id="heading"></h1><h2 id="state">Nothing yet</h2>
  <button onclick="state.textContent = 'Saved ' + ++saves + ' times'">Save draft</button>
  <button onclick="fetch('/slow').then(r => r.text()).then(text => state.textContent = text + ' ' + ++loads + ' times')">Load status</button>
  <script>var saves = 0, loads = 0; heading.textContent = '${title} ' + location.search.slice(1)</script>${body}`;

/** The ten fields of the form. */
export const FIELDS = [
  ['textbox', 'First name', 'Ada'],
  ['textbox', 'Last name', 'Lovelace'],
  ['textbox', 'Email', 'ada@example.test'],
  ['textbox', 'Phone', '555 0100'],
  ['textbox', 'Company', 'Analytical Engines'],
  ['textbox', 'Street', '12 Mill Lane'],
  ['textbox', 'Postcode', 'N1 7AA'],
  ['textbox', 'Notes', 'Leave at the door'],
  ['combobox', 'City', 'Porto'],
  ['checkbox', 'Accept terms', true],
].map(([role, name, value]) => ({ role, name, value }));

const control = ({ role, name }) =>
  ({
    textbox: `<input name="${name}">`,
    combobox: `<select name="${name}">${CITIES.map((city) => `<option>${city}</option>`).join('')}</select>`,
    checkbox: `<input type="checkbox" name="${name}" value="true">`,
  })[role];

const form = page(
  'Form',
  `<form onsubmit="event.preventDefault(); window.sent = [...new FormData(this).values()];
  state.textContent = 'Order placed'">${FIELDS.map((field) => `<label>${field.name} ${control(field)}</label>`).join('')}
  <button>Place order</button></form>`,
);

/** A listing whose items have 20 elements each, with about 200 more around them. */
const CARDS = 240;
const card = (
  i,
) => `<li class="card"><article><div class="media"><a href="/p/${i}" tabindex="-1" aria-hidden="true"><img src="/photo.svg" alt=""></a></div>
  <div class="body"><h3><a href="/p/${i}?from=listing">${product(i)}</a></h3>
  <div class="rating"><span role="img" aria-label="${1 + (i % 5)} of 5 stars">${'★'.repeat(1 + (i % 5))}</span> <span>(${(i * 29) % 900})</span></div>
  <p>Made in ${pick(CITIES, i)}. Ships in <b>${1 + (i % 6)} days</b> with free returns.</p><div class="price"><span>${price(i)}</span></div>
  <div class="actions"><button>Add to cart</button> <button aria-label="Add to wish list"><svg width="12" height="12"><path d="M0 0h12v12H0z"/></svg></button></div>
  </div></article></li>`;
const links = (label, count) =>
  `<nav aria-label="${label}"><ul>${repeat(count, (i) => `<li><a href="/${label}/${i}">${label} ${i + 1}</a></li>`)}</ul></nav>`;
const listing = page(
  'Listing',
  `<header>${links('Department', 14)}<input type="search" aria-label="Search"></header>
  <aside aria-label="Filters">${repeat(24, (i) => `<label><input type="checkbox"> ${pick([...ADJECTIVES, ...NOUNS], i)}</label>`)}</aside>
  <main><ul class="grid">${repeat(CARDS, card)}</ul>${links('Page', 20)}</main><footer>${links('Help', 30)}</footer>`,
);

/** A table whose rows have 10 elements each. */
const ROWS = 5000;
const row = (i) =>
  `<tr><td><a href="/o/${i}">${order(i)}</a></td><td>${pick(ADJECTIVES, i)} ${pick(NOUNS, i)}</td><td>${pick(CITIES, i)}</td><td>${1 + (i % 9)}</td><td>${price(i)}</td><td>${pick(['Paid', 'Shipped', 'Refunded'], i)}</td><td><button>Edit</button></td></tr>`;
const columns = ['Order', 'Item', 'City', 'Quantity', 'Total', 'Status', 'Action'];
const table = page(
  'Table',
  `<table><thead><tr>${columns.map((name) => `<th>${name}</th>`).join('')}</tr></thead>
  <tbody>${repeat(ROWS, row)}</tbody></table>`,
);

export const pages = {
  '/form': form,
  '/listing': listing,
  '/table': table,
  '/slow': (_, response) => setTimeout(() => response.end('Loaded'), 300),
  '/favicon.ico': (_, response) => response.writeHead(204).end(),
  '/photo.svg': (_, response) =>
    response
      .writeHead(200, { 'content-type': 'image/svg+xml' })
      .end(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 22 9"><circle cx="11" cy="4.5" r="4" fill="tan"/></svg>',
      ),
};

/** Names that a whole snapshot of each page shows, which tell a shortened one from it. */
export const ITEMS = {
  form: FIELDS.map(({ name }) => name),
  listing: range(CARDS).map(product),
  table: range(ROWS)
    .filter((i) => i % 25 === 24)
    .map(order),
};
