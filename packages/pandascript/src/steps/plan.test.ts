import { Secrets } from '@lp/core/tools';
import { expect, test } from 'vitest';
import { planOf } from './plan.js';

async function masked(objective: string) {
  const secrets = new Secrets({ env: {}, variables: { pw: 'opensesame' } });
  await planOf(objective, { url: 'a.test' }, secrets);
  return secrets.mask(secrets.expand(objective));
}

test.each([
  'Log in as ann with password opensesame',
  "Type {{pw}} into the 'Current password' field",
  'If asked, sign in as ann with password opensesame, then leave',
  'Get in (the password is “opensesame”)',
  'Get in somehow with the password {{pw}}.',
  'Get in; password: opensesame9!',
])('a password is secret before any step or model sees it: %s', async (objective) => {
  expect(await masked(objective)).not.toContain('opensesame');
});

test.each([
  'Fill the name and password fields',
  'Choose a password 8 letters long',
  'Log in as ann with the password from the email',
])('other words are left alone: %s', async (objective) => expect(await masked(objective)).toBe(objective));
