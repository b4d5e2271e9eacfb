import { PERSON_ONLY } from '../../../../core/browser/page-message.ts';
import type { TabId } from '../../../../core/tabs.ts';
import { quote } from '../../../../core/text.ts';
import { withoutPasswords } from '../redaction/redact.ts';

const MAX_DETAIL = 100;

/** What a reply says of a dialog that was kept from opening. A page could forge a message, so its words stay quoted. */
export function noticeOf(tab: TabId, kind: string, detail: string): string | undefined {
  const quoted = quote(withoutPasswords(detail), MAX_DETAIL);
  switch (kind) {
    case 'dialog': {
      const [, name] = Object.entries(PERSON_ONLY).find(([dialog]) => dialog === detail) ?? [];
      return name && `${tab} asked for ${name}, which was cancelled; it needs the person (showBrowser)`;
    }
    case 'application':
      return `${tab} asked to open ${quoted} in another application, which needs the person (showBrowser)`;
    case 'print':
      return detail
        ? `${tab} asked to print its frame ${quoted}, and no preview was opened; screenshot with format: "pdf" prints the whole tab, or that address once you navigate to it`
        : `${tab} asked to print, and no preview was opened; for the printed page, call screenshot with format: "pdf"`;
    case 'savePicker':
      return `${tab} asked for a save file picker; none was opened, and what the page writes to ${quoted} comes as a download`;
    case 'chooser':
      return `${tab} asked for a file chooser between calls, and none was opened; use the step upload on the control that asks for it`;
    case 'openPicker':
      return `${tab} asked for a file picker of the File System Access API, which was cancelled; it needs the person (showBrowser)`;
  }
  return undefined;
}
