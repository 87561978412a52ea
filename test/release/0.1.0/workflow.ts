import { extract, workflow } from '@lp/pandascript/workflow';
import { z } from 'zod';

export default workflow(
  'workflow',
  {
    startUrl: 'http://203.0.113.7/login',
    credentials: ['password'],
    input: z.object({}),
    output: z.object({ points: z.string() }),
  },
  async ({ page }, input) => {
    await page.locator('#user').fill('ada');
    await page.locator('#password').fill(input.credentials.password);
    await page.locator('#log-in').click();
    const data = await extract(page, { points: { selector: '#points', required: true } });
    return data;
  },
);
