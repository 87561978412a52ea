/** A reply with a PDF of one page, with a line of text for each `[size, y, text]`. */
export function pdf(...lines) {
  const text = lines.map(([size, y, words]) => `BT /F ${size} Tf 50 ${y} Td (${words}) Tj ET`).join('\n');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>',
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  const body = `%PDF-1.4\n${objects.map((each, n) => `${n + 1} 0 obj\n${each}\nendobj\n`).join('')}trailer\n<< /Root 1 0 R >>\n%%EOF`;
  return { headers: { 'content-type': 'application/pdf' }, body };
}
