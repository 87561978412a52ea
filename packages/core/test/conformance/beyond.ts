import { expect } from 'vitest';
import { type Case, text } from './case.js';

/** What only Chromium can do. Under `auto`, each has to be noticed. */
const cases: Omit<Case, 'needs'>[] = [
  {
    id: 'content that depends on CSS that dom does not lay out',
    site: `<div style="display: flex; width: 300px"><p style="flex: 1"></p><p id=wide style="flex: 2; margin: 0; writing-mode: vertical-rl"></p></div><p id=out></p>
      <script>out.textContent = wide.getBoundingClientRect().width</script>`,
    run: async (page) => expect(await text(page, '#out')).toBe('200'),
  },
  {
    id: 'content that depends on a canvas, even inside try',
    site: `<p id=out></p><script>try { const c = document.createElement('canvas').getContext('2d'); c.fillRect(0, 0, 1, 1);
      out.textContent = c.getImageData(0, 0, 1, 1).data[3] } catch { out.textContent = 'fallback' }</script>`,
    run: async (page) => expect(await text(page, '#out')).toBe('255'),
  },
  {
    id: 'a screenshot and a PDF',
    site: '<h1>Title</h1>',
    async run(page) {
      expect(Buffer.from(await page.screenshot({ target: 'h1' })).toString('latin1', 1, 4)).toBe('PNG');
      expect(Buffer.from(await page.pdf()).toString('latin1', 0, 4)).toBe('%PDF');
    },
  },
];

export const beyond: Case[] = cases.map((each) => ({ ...each, needs: 'browser' }));
