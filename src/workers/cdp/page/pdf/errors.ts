import { type Fault, fault, PillionError } from '../../../../core/fault.ts';

export const MAX_BYTES = 50_000_000;

const SAVE_OR_LOOK = 'save it with the step download and its url, or take a screenshot';

const FAULTS = {
  large: fault(
    'PAGE_TOO_LARGE',
    `the PDF is over ${MAX_BYTES / 1e6} MB, which is the most that read takes`,
    SAVE_OR_LOOK,
  ),
  long: fault('PAGE_TOO_LARGE', 'the PDF has more text than read takes', SAVE_OR_LOOK),
  memory: fault('PAGE_TOO_LARGE', 'the PDF takes too much memory to read', SAVE_OR_LOOK),
  time: fault('PAGE_TOO_LARGE', 'the PDF takes too long to open', SAVE_OR_LOOK),
  damaged: fault('PDF_UNREADABLE', 'the file is damaged, or is not a PDF', 'load it again, or take a screenshot'),
  password: fault('PDF_UNREADABLE', 'the PDF has a password', 'have it unlocked in the tab, then take a screenshot'),
  loading: fault('PDF_UNREADABLE', 'the PDF is still loading', 'read again'),
  unsupported: fault('PDF_UNREADABLE', "this browser's PDF viewer did not hand over the file", SAVE_OR_LOOK),
} satisfies Record<string, Fault>;

export function pdfError(reason: keyof typeof FAULTS, cause?: Error): PillionError {
  return new PillionError(FAULTS[reason], { cause });
}
