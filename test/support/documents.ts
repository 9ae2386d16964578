// Small PDF and Word files, written from scratch.
import JSZip from 'jszip';

export const PDF = 'application/pdf';
export const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

const FONTS = `/Font <<
  /roman << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>
  /bold << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>
  /code << /Type /Font /Subtype /Type1 /BaseFont /Courier >>
  /japanese << /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<<
    /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
    /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>] >> >>`;

/** Draws `text`, whose characters are bytes, at `y` points from the top. */
export function at(y, text, { x = 72, size = 10, font = 'roman' } = {}) {
  return `BT /${font} ${size} Tf ${x} ${800 - y} Td <${Buffer.from(text, 'latin1').toString('hex')}> Tj ET`;
}

/** A page is a list of drawing operators, or a deflated stream of them. A bookmark is a title and a page, from 0. */
export function pdf(pages, { title = '', bookmarks = [], trailer = '' } = {}) {
  const pageAt = (n) => `${4 + 2 * n} 0 R`;
  const bookmarkAt = (n) => `${4 + 2 * pages.length + n} 0 R`;
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R /Outlines << ${bookmarks.length > 0 ? `/First ${bookmarkAt(0)}` : ''} >> >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, n) => pageAt(n)).join(' ')}] >>`,
    `<< /Title (${title}) /Author (Harbour office) /CreationDate (D:20240531120000Z) >>`,
    ...pages.flatMap((page, n) => {
      const [stream, filter] = Buffer.isBuffer(page) ? [page.toString('latin1'), '/Filter /FlateDecode'] : [page.join('\n'), ''];
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << ${FONTS} >> /Contents ${5 + 2 * n} 0 R >>`,
        `<< /Length ${stream.length} ${filter} >>\nstream\n${stream}\nendstream`,
      ];
    }),
    ...bookmarks.map(
      ([name, page], n) => `<< /Title (${name}) /Dest [${pageAt(page)} /Fit] ${bookmarks[n + 1] ? `/Next ${bookmarkAt(n + 1)}` : ''} >>`,
    ),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 3 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

const KEY = `<${'ab'.repeat(32)}>`;
export const LOCKED_PDF = pdf([[at(100, 'secret')]], {
  trailer: `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${KEY} /U ${KEY} >>`,
});
export const SCANNED_PDF = pdf([['600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI']], { title: 'Old chart' });

export const paragraph = (text, style = 'Normal') => `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;

export function docx(body) {
  const names =
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"';
  const styles = ['Title', 'Code'].map((name) => `<w:style w:type="paragraph" w:styleId="${name}"><w:name w:val="${name}"/></w:style>`);
  return new JSZip()
    .file('word/document.xml', `<w:document ${names}><w:body>${body}</w:body></w:document>`)
    .file('word/styles.xml', `<w:styles ${names}>${styles.join('')}</w:styles>`)
    .file(
      'docProps/core.xml',
      '<cp:coreProperties><dc:title>Word Document</dc:title><dc:creator>Clerk &amp; Co</dc:creator></cp:coreProperties>',
    )
    .generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
