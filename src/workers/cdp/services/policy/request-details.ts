import { isUtf8 } from 'node:buffer';
import type { Protocol } from 'devtools-protocol';
import type { ConfirmationRequest, Detail } from '../../../../core/guards/confirmation.ts';
import { namesPassword } from '../../../../core/guards/credentials.ts';
import { clip, count } from '../../../../core/text.ts';
import { type Entry, entriesOfBody, entriesOfQuery } from './body-entries.ts';
import type { FormNotes } from './form-watch.ts';

/** What is past these limits is counted in a remark above the values. */
const MAX_DETAILS = 2000;
const MAX_CHARACTERS = 200_000;
/** A shorter password is hidden only where it is a whole value, since it may be a part of others by chance. */
const MIN_PASSWORD = 6;
const OVERRIDES_METHOD = /^x-(http-)?method(-override)?$/i;
const NAMES_COMMAND = /^(_?(action|act|task|route|rest_route|method|op|cmd|do)|operationName)$/i;
const HIDDEN = 'a password, not shown';

type Sent = Omit<ConfirmationRequest, 'kind'>;

/** Describes a paused request for the person: its query and body as values, with what the page calls them. */
export function describeSent(request: Protocol.Network.Request, notes?: FormNotes): Sent {
  const { method, headers, hasPostData, postDataEntries: parts = [] } = request;
  const { origin, pathname, search } = new URL(request.url);
  const header = (name: RegExp) => Object.entries(headers).filter(([each]) => name.test(each));
  const [[, type = ''] = []] = header(/^content-type$/i);
  const body = Buffer.concat(parts.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
  const decode = decoderFor(/charset="?([\w-]+)/i.exec(type)?.[1] ?? notes?.charset);
  const entries: Entry[] = [
    ...header(OVERRIDES_METHOD).map(([name, value]) => ({ name, value })),
    ...entriesOfQuery(search.slice(1), decode),
    ...entriesOfBody(body, type, decode),
  ];
  const unread = parts.length > 0 ? parts.filter(({ bytes }) => !bytes).length : Number(!!hasPostData);
  const isPartial = unread > entries.filter(({ file }) => file).length;
  const { details, remarks = [] } = detailsOf(entries, notes);
  if (isPartial) remarks.push('It also sends a file, a stream or a very large part, which this card does not show.');
  const commands = entries.filter(({ name }) => NAMES_COMMAND.test(name) || OVERRIDES_METHOD.test(name));
  const command = [...new Set(commands.map(({ name, value }) => `${name}=${clip(value, 100)}`))].join(', ');
  return { url: origin + pathname, method, details, remarks, command };
}

/** Adds the page's labels and option texts, hides passwords, and says how much is too long to show. */
export function detailsOf(entries: Entry[], notes?: FormNotes): Pick<Sent, 'details' | 'remarks'> {
  const fields = new Map(notes?.fields.map((field) => [field.name, field]));
  const passwords = notes?.fields.flatMap(({ password }) => password || []) ?? [];
  const details: Detail[] = [];
  let [room, cut] = [MAX_CHARACTERS, 0];
  for (const { name, key = name, value, described, secret } of entries) {
    if (details.length === MAX_DETAILS || name.length >= room) break;
    const field = fields.get(name) ?? fields.get(key);
    const isPassword = secret || field?.password !== undefined || namesPassword(key) || passwords.includes(value);
    const text = isPassword && value ? HIDDEN : withoutPasswords(value, passwords);
    const shown = text.slice(0, room - name.length);
    room -= name.length + shown.length;
    cut += text.length - shown.length;
    details.push({
      name,
      value: shown.toWellFormed(),
      label: field?.label || undefined,
      option: isPassword ? undefined : field?.options.find(([each]) => each === value)?.[1] || undefined,
      described: described || (isPassword && value !== '') || undefined,
    });
  }
  const rest = entries.length - details.length;
  const missing = [cut && `${count(cut, 'more character')} of the last value`, rest && count(rest, 'more value')];
  const left = missing.filter(Boolean).join(' and ');
  return { details, remarks: left ? [`This is too long to show whole. It also sends ${left}.`] : [] };
}

function withoutPasswords(text: string, passwords: string[]): string {
  const spellings = passwords
    .filter(({ length }) => length >= MIN_PASSWORD)
    .flatMap((each) => [each, JSON.stringify(each).slice(1, -1), encodeURIComponent(each.toWellFormed())]);
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, `‹${HIDDEN}›`), text);
}

/** A script always sends UTF-8, but a form is sent in its page's encoding. */
function decoderFor(charset = 'windows-1252'): (bytes: Buffer) => string {
  return (bytes) => {
    if (isUtf8(bytes)) return bytes.toString();
    try {
      // Unless it streams, some versions of Node read windows-1252 as ISO-8859-1, which has no euro sign.
      const decoder = new TextDecoder(charset);
      return decoder.decode(bytes, { stream: true }) + decoder.decode();
    } catch {
      // The page has named an encoding that does not exist.
      return bytes.toString('latin1');
    }
  };
}
