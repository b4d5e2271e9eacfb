import { respond } from './pages.js';

const FONTS = `/Font <<
  /Sans << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
  /Japanese << /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<<
    /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3
    /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
    /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>] >> >>`;

/** The operators that draw some lines of text. */
export const lines = (...texts) => `BT /Sans 12 Tf 14 TL 72 720 Td ${texts.map((text) => `(${text}) '`).join(' ')} ET`;

/**
 * Writes a PDF. A page is its operators, or `{ content, stream, page }` with more entries for those two dictionaries.
 * `trailer` adds entries too.
 */
export function pdfOf(pages, trailer = '') {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${3 + at * 2} 0 R`).join(' ')}] >>`,
    ...pages.flatMap((given, at) => {
      const { content, stream = '', page = '' } = typeof given === 'string' ? { content: given } : given;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${FONTS} >> /Contents ${4 + at * 2} 0 R ${page} >>`,
        `<< /Length ${content.length} ${stream} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let [file, table] = ['%PDF-1.7\n', '0000000000 65535 f \n'];
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n${table}trailer\n<< /Size ${size} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + end, 'latin1');
}

/** No password opens this file. */
export function lockedPdf() {
  const hash = `<${'ab'.repeat(32)}>`;
  return pdfOf(
    [lines('Secret')],
    `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hash} /U ${hash} >>`,
  );
}

export const servePdf = (bytes, headers) => respond(bytes, { type: 'application/pdf', headers });
