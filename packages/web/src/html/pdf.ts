// A PDF's text as a page. This module, and the library behind it, load only for a PDF.
import { LpError, messageOf } from '@lp/base/errors';
import { getDocumentProxy, getMeta } from 'unpdf';

/** A line of text, with its baseline and its largest font size. */
interface Line {
  text: string;
  y: number;
  size: number;
}

/** Lines that are further apart than this many font sizes are in different paragraphs. */
const PARAGRAPH_GAP = 1.6;
/** Text this much larger than the body's is a heading. */
const HEADING_SIZE = 1.15;
const LONGEST_HEADING = 200;

const escapeHtml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

async function readPdf(bytes: Uint8Array): Promise<{ title: string; pages: Line[][] }> {
  // The library takes the buffer that it is given for its own.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const pages: Line[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const lines: Line[] = [];
      let line: Line | undefined;
      for (const item of (await (await pdf.getPage(number)).getTextContent()).items) {
        if (!('str' in item)) continue;
        if (!line && item.str.trim()) {
          line = { text: '', y: item.transform[5], size: 0 };
          lines.push(line);
        }
        if (line)
          Object.assign(line, { text: line.text + item.str, size: Math.max(line.size, Math.round(item.height)) });
        if (item.hasEOL) line = undefined;
      }
      pages.push(lines);
    }
    return { title: String((await getMeta(pdf)).info.Title ?? ''), pages };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** The font size that most of the text has. */
function bodySizeOf(lines: Line[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of lines) lengths.set(size, (lengths.get(size) ?? 0) + text.length);
  return [...lengths].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}

function pageAsHtml(lines: Line[], bodySize: number): string {
  const blocks: Line[][] = [];
  lines.forEach((line, index) => {
    const above = lines[index - 1];
    const gap = above ? above.y - line.y : 0;
    if (above?.size === line.size && gap > 0 && gap <= line.size * PARAGRAPH_GAP) blocks.at(-1)?.push(line);
    else blocks.push([line]);
  });
  const blockAsHtml = (block: Line[]) => {
    const html = block.map(({ text }) => escapeHtml(text)).join('<br>\n');
    const isHeading = (block[0]?.size ?? 0) >= bodySize * HEADING_SIZE && html.length <= LONGEST_HEADING;
    return isHeading ? `<h2>${html}</h2>\n` : `<p>${html}</p>\n`;
  };
  return blocks.map(blockAsHtml).join('');
}

/** A `section` for each page, of paragraphs and headings. */
export async function pdfAsHtml(bytes: Uint8Array, url: string): Promise<string> {
  const refuse = (problem: string, hint: string) =>
    new LpError('unsupported_type', `The PDF ${url} ${problem}.`, { hint, url });
  const { title, pages } = await readPdf(bytes).catch((error) => {
    throw refuse(
      `cannot be read: ${messageOf(error).replace(/\.$/, '')}`,
      'Check that it is whole, and needs no password.',
    );
  });
  const lines = pages.flat();
  if (lines.length === 0) throw refuse('holds no text', 'If it is a scan, read it with a tool for OCR.');
  const bodySize = bodySizeOf(lines);
  const sections = pages.map(
    (page, index) => `<section id="page-${index + 1}">${pageAsHtml(page, bodySize)}</section>`,
  );
  return `<!doctype html><title>${escapeHtml(title)}</title><main>${sections.join('\n')}</main>`;
}
