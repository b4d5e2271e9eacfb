export const USERS = [
  { username: 'bob', full_name: 'Bob Baker', email: 'bob@example.test' },
  { username: 'carla', full_name: 'Carla Conti', email: 'carla@example.test' },
];

const INVOICE = `"""Totals for invoices."""

TAX_RATE = 0.2


def subtotal(lines):
    total = 0
    for line in lines:
        total += line.price * line.quantity
    return total


def tax(lines):
    return subtotal(lines) * TAX_RATE


def total(lines):
    return subtotal(lines) + tax(lines)
`;

export const INVOICE_WITH_DISCOUNTS = `"""Totals for invoices."""

TAX_RATE = 0.2
BULK_QUANTITY = 10


def subtotal(lines):
    total = 0
    for line in lines:
        if line.quantity > BULK_QUANTITY:
            total += line.price * line.quantity * 0.9
        else:
            total += line.price * line.quantity
    return total


def tax(lines):
    return round(subtotal(lines) * TAX_RATE, 2)


def total(lines):
    return subtotal(lines) + tax(lines)
`;

const FILES = {
  'README.md': `# Ledger

Invoices and a cart for **small shops**.

## Use

\`\`\`python
from invoice import total

if lines:
    print(total(lines))
\`\`\`

| Plan | Price |
| --- | --- |
| Basic | ~~$9~~ free |
| Team | $19 |

- [x] Totals
- [ ] Discounts
`,
  'src/invoice.py': INVOICE,
  'src/cart.js': 'export function count(cart) {\n  return cart.items.length;\n}\n',
  'docs/rates.csv': 'country,rate\nFrance,20\nGermany,19\nPoland,23\n',
};

const LABELS = { bug: 'ee0701', enhancement: '84b6eb', documentation: '0e8a16', question: 'cc317c', urgent: 'fbca04' };

const ISSUES = [
  ['Tax is not rounded to cents', ['bug', 'urgent']],
  ['Support discounts for bulk orders', ['enhancement']],
  ['Explain how rates are chosen', ['documentation']],
  ['The cart counts lines, not items', ['bug']],
  ['Can invoices be in two currencies?', ['question']],
  ['Export invoices as PDF', ['enhancement']],
  ['Negative quantities are accepted', ['bug']],
  ['Add Spain to the rates', []],
  ['The example in the README fails', ['bug', 'documentation']],
  ['Number invoices by year', ['enhancement']],
  ['Remove the old importer', [], 'closed'],
  ['Crash on an empty cart', ['bug'], 'closed'],
];

const base64 = (text) => Buffer.from(text).toString('base64');
export const REPOSITORY = '/repos/ann/ledger';

/** `apiOf` gives the API as the named user. */
export async function seedGitea(apiOf) {
  const [ann, bob, carla] = ['ann', 'bob', 'carla'].map(apiOf);
  await ann('/user/repos', { name: 'ledger', description: 'Invoices for small shops', default_branch: 'main' });
  const files = Object.entries(FILES).map(([path, text]) => ({ operation: 'create', path, content: base64(text) }));
  await ann(`${REPOSITORY}/contents`, { message: 'Add invoices and the cart', files });
  for (const { username } of USERS)
    await ann(`${REPOSITORY}/collaborators/${username}`, { permission: 'write' }, 'PUT');

  const ids = {};
  for (const [name, color] of Object.entries(LABELS))
    ids[name] = (await ann(`${REPOSITORY}/labels`, { name, color })).id;
  const { id: milestone } = await ann(`${REPOSITORY}/milestones`, { title: 'Version 1.1' });
  for (const [index, [title, labels, state]] of ISSUES.entries())
    await [bob, carla, ann][index % 3](`${REPOSITORY}/issues`, {
      title,
      body: `${title}.\n\n1. Add three lines to a cart\n2. Call \`total(lines)\`\n\nSeen in **1.0.0**.`,
      labels: labels.map((name) => ids[name]),
      closed: state === 'closed',
      ...(index % 2 === 0 && { milestone, assignees: ['ann'] }),
    });
  await carla(`${REPOSITORY}/issues/1/comments`, { body: 'I get `2.3979999` for a single line at 11.99.' });
  await ann(`${REPOSITORY}/issues/1/comments`, { body: 'Thanks, @carla. That will be fixed along with #2.' });

  await openPullRequest(bob, { branch: 'discounts', title: 'Give a discount on bulk orders' });
  await ann(`${REPOSITORY}/releases`, { tag_name: 'v1.0.0', name: 'First release', body: 'Totals and tax.' });
  await ann(`${REPOSITORY}/wiki/new`, {
    title: 'Home',
    content_base64: base64('# Welcome\n\nRates change each January.'),
  });
}

/** Commits the discounts to a new branch, and opens a pull request for it. */
export async function openPullRequest(api, { branch, title }) {
  const file = `${REPOSITORY}/contents/src/invoice.py`;
  const { sha } = await api(file);
  await api(file, { sha, new_branch: branch, message: title, content: base64(INVOICE_WITH_DISCOUNTS) }, 'PUT');
  return api(`${REPOSITORY}/pulls`, { base: 'main', head: branch, title, body: 'Takes 10% off large lines.' });
}
