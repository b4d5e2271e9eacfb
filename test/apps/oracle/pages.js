const click = (selector) => ({ do: 'click', selector });
const wait = (selector) => ({ do: 'wait', selector, timeoutSeconds: 60 });
const lab = (file) => `/lab/workspaces/oracle/tree/${file}?reset`;
const route = (name, table) => `/index.php?route=${name}&db=shop${table ? `&table=${table}` : ''}`;

const INBOX = ['/?_task=mail&_mbox=INBOX', wait('#messagelist tr.message')];
const LAUNCHER = ['/lab/workspaces/oracle?reset', wait('.jp-LauncherCard')];
const FLOW = ['/#flow/orders', wait('.red-ui-flow-node')];
const MENU = click('#red-ui-header-button-sidemenu');

/** The pages and states of each application: a path, and then any steps. */
export const PAGES = {
  gitea: {
    dashboard: ['/'],
    repository: ['/ann/ledger'],
    source: ['/ann/ledger/src/branch/main/src/invoice.py'],
    commits: ['/ann/ledger/commits/branch/main'],
    issues: ['/ann/ledger/issues'],
    issue: ['/ann/ledger/issues/1'],
    'pull-request': ['/ann/ledger/pulls/13'],
    diff: ['/ann/ledger/pulls/13/files'],
    editor: ['/ann/ledger/_edit/main/src/cart.js', wait('.view-line')],
    settings: ['/ann/ledger/settings'],
  },
  wordpress: {
    post: ['/?p=101'],
    dashboard: ['/wp-admin/'],
    posts: ['/wp-admin/edit.php'],
    comments: ['/wp-admin/edit-comments.php'],
    media: ['/wp-admin/upload.php?mode=grid', wait('.attachment')],
    categories: ['/wp-admin/edit-tags.php?taxonomy=category'],
    discussion: ['/wp-admin/options-discussion.php'],
    profile: ['/wp-admin/profile.php'],
    editor: ['/wp-admin/post.php?post=101&action=edit', wait('.edit-post-header')],
  },
  roundcube: {
    inbox: INBOX,
    'list-options': [...INBOX, click('#messagelist-header a.options'), wait('.ui-dialog')],
    attachment: ['/?_task=mail&_mbox=INBOX&_uid=28&_action=show'],
    'html-mail': ['/?_task=mail&_mbox=INBOX&_uid=27&_action=show'],
    compose: ['/?_task=mail&_action=compose'],
    contacts: ['/?_task=addressbook', wait('#contacts-table tr.contact')],
    folders: ['/?_task=settings&_action=folders'],
    preferences: ['/?_task=settings', click('#rcmrowgeneral'), { do: 'wait', text: 'Time zone' }],
  },
  phpmyadmin: {
    home: ['/index.php?route=/'],
    database: [route('/database/structure')],
    rows: [route('/sql', 'customers')],
    structure: [route('/table/structure', 'orders')],
    search: [route('/table/search', 'products')],
    insert: [route('/table/change', 'products')],
    query: [route('/table/sql', 'orders'), wait('.CodeMirror')],
    export: [route('/table/export', 'orders')],
  },
  jupyterlab: {
    launcher: LAUNCHER,
    menu: [...LAUNCHER, click('.lm-MenuBar-item:first-child'), wait('.lm-Menu')],
    notebook: [lab('sales.ipynb'), wait('.jp-OutputArea-output')],
    csv: [lab('sales.csv'), wait('.jp-CSVViewer')],
    source: [lab('report.py'), wait('.jp-FileEditor .cm-line')],
  },
  'node-red': {
    flow: FLOW,
    menu: [...FLOW, MENU, wait('#red-ui-header-button-sidemenu-submenu')],
    settings: [...FLOW, MENU, click('#menu-item-user-settings'), wait('.red-ui-tray')],
    node: [...FLOW, { do: 'dblclick', selector: '.red-ui-flow-node-group:last-child' }, wait('.red-ui-tray')],
  },
};
