import { textPdf } from './pdf.js';
import { person } from './people.js';

export const INVOICE = {
  subject: 'Invoice 2024-117 for the roof repair',
  file: 'invoice-2024-117.pdf',
  total: '1,284.50',
};

const INVOICE_PDF = textPdf([
  [
    'Novak Roofing Ltd',
    'Invoice 2024-117',
    'Slates, 140 at 3.20: 448.00',
    'Labour, 2 days: 640.00',
    'Scaffold: 196.50',
  ],
  [`Total due: ${INVOICE.total} EUR`, 'Please pay within 30 days, quoting NR-2024-117.'],
]);

const NEWSLETTER = `<h1>Library news</h1><p>We now open on <b>Sundays</b>, and membership is <s>£12</s> free.</p>
<table border="1"><tr><th>Event</th><th>Day</th></tr><tr><td>Story hour</td><td>Tuesday</td></tr>
<tr><td>Repair café</td><td>Saturday</td></tr></table><ol><li>Renew online</li><li>Return at any branch</li></ol>`;

/** A subject, maildir's flags (Flagged, Replied, Seen), and what else the mail has. The oldest comes first. */
const INBOX = [
  ['Welcome to the team', 'S'],
  ['Your desk and badge', 'RS'],
  ['Lunch on Thursday?', 'RS'],
  ['Quarterly figures, first draft', 'FS'],
  ['Parking permit renewal', ''],
  ['Notes from the planning call', 'S'],
  ['Printer on floor 2 is fixed', 'S'],
  ['Conference travel options', 'S'],
  ['Reminder: timesheets', 'S'],
  ['Contract for review', 'F'],
  ['Photos from the summer party', 'S'],
  ['Server maintenance on Friday', 'S'],
  ['Question about order 4471', 'RS'],
  ['New supplier prices', ''],
  ['Fire drill next week', 'S'],
  ['Book club: October pick', 'S'],
  ['Interview schedule', 'FS'],
  ['Holiday request approved', 'S'],
  ['Website copy, second round', 'S'],
  ['Your parcel is on its way', ''],
  ['Budget meeting moved', 'S'],
  ['Feedback on the prototype', 'RS'],
  ['Keys for the store room', 'S'],
  ['Training dates', ''],
  ['Thank you!', 'S'],
  ['Agenda for Monday', 'S'],
  ['Library news for November', 'S', { html: NEWSLETTER }],
  [INVOICE.subject, 'S', { pdf: { name: INVOICE.file, bytes: INVOICE_PDF } }],
  ['Can you cover my shift?', ''],
  ['Draft press release', ''],
];

/** A mail to Ann, in the form that `writeMailbox` and `deliver` take. */
export function mail({ subject, from, date = new Date(), flags = '', text, html, pdf }) {
  const greeting = `Hello Ann,\n\n${text ?? `A short note about "${subject}". Tell me what you think.`}\n\n${from.name}`;
  const body = `Content-Type: text/${html ? 'html' : 'plain'}; charset=utf-8\n\n${html ?? greeting}\n`;
  const head = [
    `From: =?utf-8?B?${Buffer.from(from.name).toString('base64')}?= <${from.email}>`,
    'To: Ann Archer <ann@example.test>',
    `Subject: ${subject}`,
    `Date: ${date.toUTCString()}`,
    `Message-ID: <${date.getTime()}@example.test>`,
    'MIME-Version: 1.0',
  ];
  return { flags, date, source: `${head.join('\n')}\n${pdf ? withPdf(body, pdf) : body}` };
}

function withPdf(body, { name, bytes }) {
  return `Content-Type: multipart/mixed; boundary=part

--part
${body}--part
Content-Type: application/pdf; name="${name}"
Content-Disposition: attachment; filename="${name}"
Content-Transfer-Encoding: base64

${bytes.toString('base64').replace(/.{76}/g, '$&\n')}
--part--
`;
}

const mails = (rows) =>
  rows.map(([subject, flags, more], index) =>
    mail({ subject, flags, from: person(index), date: new Date(Date.UTC(2024, 9, 1 + index, 8, index)), ...more }),
  );

export const MAILBOXES = {
  INBOX: mails(INBOX),
  Archive: mails([
    ['Accounts for 2023', 'S'],
    ['Old lease', 'S'],
  ]),
  Drafts: [],
  Sent: [],
  Trash: [],
};

export const CONTACTS = Array.from({ length: 12 }, (_, index) => person(index));
