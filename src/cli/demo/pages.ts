export const CREDENTIALS = { username: 'ada', password: 'ride-along' };

/** The sign-in form's colour and sizes in CSS pixels, by which the simulated person finds it in the viewer. */
export const FORM = { buttonColour: [0, 128, 96], width: 300, rowHeight: 76, fieldHeight: 42 } as const;

export interface Invoice {
  number: string;
  item: string;
  amount: string;
}

const STYLE = `
  * { box-sizing: border-box; }
  body { margin: 0; min-height: 100vh; display: grid; place-content: center; color: #26221c;
    font: 15px/20px system-ui, "Liberation Sans", sans-serif; background: linear-gradient(160deg, #fbf6ec, #eadfca); }
  main { margin: 16px; padding: 28px 36px 32px; border-radius: 16px; background: #fff; box-shadow: 0 12px 40px #5a43182b; }
  header { display: flex; gap: 10px; align-items: center; font-weight: 700; color: #9a4a16; }
  h1 { margin: 18px 0 6px; font-size: 26px; line-height: 30px; letter-spacing: -0.02em; }
  p { margin: 0 0 16px; color: #6b6355; }
  [role=alert] { color: #b3261e; }
  form { width: ${FORM.width}px; }
  label { display: flex; flex-direction: column; justify-content: end; gap: 4px; height: ${FORM.rowHeight}px;
    font-size: 13px; font-weight: 600; }
  input, button { height: ${FORM.fieldHeight}px; width: 100%; border-radius: 8px; font: 16px system-ui, sans-serif; }
  input { padding: 0 12px; border: 1px solid #c9c0ae; }
  input:focus { outline: 2px solid #9a4a16; outline-offset: -1px; }
  button { display: block; margin-top: ${FORM.rowHeight - FORM.fieldHeight}px; border: 0; color: #fff; font-weight: 600;
    background: rgb(${FORM.buttonColour.join()}); cursor: pointer; }
  small { display: block; margin-top: 16px; color: #6b6355; text-align: center; }
  table { width: min(520px, 80vw); border-collapse: collapse; }
  th, td { padding: 12px 0; border-top: 1px solid #ece5d6; text-align: left; }
  th { font-size: 13px; color: #6b6355; }
  tr > :last-child { text-align: right; font-variant-numeric: tabular-nums; }`;

const LOGO = `<svg width="34" height="22" viewBox="0 0 34 22" fill="none" stroke="currentColor" stroke-width="2"
  stroke-linejoin="round" aria-hidden="true"><circle cx="7" cy="15" r="5.5"/><circle cx="27" cy="15" r="5.5"/>
  <path d="M7 15l6-9h11l-7 9H7m10 0L12 3M10 3h5m12 12L23 2h4"/></svg>`;

export function loginPage(refused: boolean): string {
  const lead = refused ? '<p role="alert">That name or password is not right.</p>' : '<p>to see your invoices</p>';
  return page(
    'Sign in',
    `<h1>Sign in</h1>${lead}
    <form method="post" action="/login">
      <label>Username <input name="username" autocomplete="off" autocapitalize="none"></label>
      <label>Password <input name="password" type="password" autocomplete="off"></label>
      <button>Sign in</button>
    </form>
    <small>This is a demo: use <b>${CREDENTIALS.username}</b> and <b>${CREDENTIALS.password}</b></small>`,
  );
}

export function invoicesPage(invoices: Invoice[]): string {
  const rows = invoices.map(({ number, item, amount }) => `<tr><td>${number}<td>${item}<td>${amount}`);
  return page(
    'Invoices',
    `<h1>Welcome back, Ada</h1><p>You are signed in.</p>
    <table><thead><tr><th>Invoice<th>For<th>Amount<tbody>${rows.join('')}</table>
    <small>Press <b>Done</b> to hand the browser back to the agent.</small>`,
  );
}

function page(title: string, content: string): string {
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
    <title>${title} · Tandem Cycles</title><link rel="icon" href="data:,"><style>${STYLE}</style>
    <main><header>${LOGO} Tandem Cycles</header>${content}</main>`;
}
