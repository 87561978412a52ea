import { LpError } from '@lp/base/errors';
import { asksForVisible, extract as extractFrom } from '@lp/web/read/index';
import type { ExtractSchema } from '@lp/web/read/types';
import type { CheerioAPI } from 'cheerio';
import type { Driver } from './driver.js';

/** The top-level fields that matched nothing. */
export const emptyFields = (data: object): string[] =>
  Object.entries(data).flatMap(([name, value]) => (value === null || value?.length === 0 ? name : []));

/** Extracts, and tries a dearer engine if nothing, or not all that is required, matched on a page that gave signals. */
export async function extract(driver: Driver, schema: ExtractSchema): Promise<Record<string, unknown>> {
  for (;;) {
    const { snapshot } = await driver.view({ styled: asksForVisible(schema) });
    try {
      const { data, warnings } = extractFrom(snapshot, schema);
      const nothing = emptyFields(data).length === Object.keys(data).length;
      if (nothing && (await driver.moveIfSuspect('nothing matched'))) continue;
      for (const warning of warnings) driver.tab.state.warn('nothing_matched', warning);
      return data;
    } catch (error) {
      const missing = error instanceof LpError && error.code === 'required_missing';
      if (!missing || !(await driver.moveIfSuspect('an element never came'))) throw error;
    }
  }
}

/** The copy is made in the same turn as the snapshot, which may be the live tree. */
export async function cheerioOf(driver: Driver): Promise<CheerioAPI> {
  const { toCheerio } = await import('../copies/cheerio.js');
  return toCheerio((await driver.view({ styled: false })).snapshot);
}
