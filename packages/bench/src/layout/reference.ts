// Chromium as layout's reference: with no web fonts, and of the system's fonts only Liberation and DejaVu.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LpError } from '@lp/core/base';
import { findChrome } from '@lp/core/frontend';
import { chromium } from 'playwright-core';
import { type PageBox, readBoxes } from './boxes.js';

/** Where Debian puts them. */
const FONT_FOLDERS = ['liberation', 'dejavu'].map((name) => `/usr/share/fonts/truetype/${name}`);
const VIEWPORT = { width: 1280, height: 720 };
/** The time that a page gets after `load` for its scripts and transitions. */
const SETTLE_MS = 500;

export async function startReference(chrome: string | undefined) {
  const executablePath = findChrome({ chrome });
  if (!executablePath)
    throw new LpError('no_browser', 'No Chrome, Chromium or Edge was found.', {
      hint: 'Install one, or name it with --chrome.',
    });
  if (!FONT_FOLDERS.every(existsSync))
    throw new LpError('usage', 'The reference fonts are missing.', {
      hint: "Install Debian's fonts-liberation and fonts-dejavu-core.",
    });
  const folder = mkdtempSync(join(tmpdir(), 'lp-bench-'));
  const config = join(folder, 'fonts.conf');
  const folders = FONT_FOLDERS.map((each) => `<dir>${each}</dir>`).join('');
  writeFileSync(
    config,
    `<fontconfig>${folders}<cachedir>${folder}</cachedir><include>/etc/fonts/conf.d</include></fontconfig>`,
  );
  const browser = await chromium.launch({ executablePath, env: { ...process.env, FONTCONFIG_FILE: config } });
  return {
    async boxesOf(url: string, isLocal: boolean): Promise<PageBox[]> {
      const page = await browser.newPage({ viewport: VIEWPORT });
      try {
        await page.route('**', (route) => {
          const isElsewhere = isLocal && new URL(route.request().url()).origin !== new URL(url).origin;
          return isElsewhere || route.request().resourceType() === 'font' ? route.abort() : route.continue();
        });
        await page.goto(url);
        await page.waitForTimeout(SETTLE_MS);
        return await page.evaluate(readBoxes);
      } finally {
        await page.close();
      }
    },
    async close(): Promise<void> {
      await browser.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
