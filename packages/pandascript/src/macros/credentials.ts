import { isLoopback, LpError, originsIn, type Secrets } from '@lp/core/base';

export interface Credentials {
  username: string;
  password: string;
  /** The one-time code, if there is a key to make it from. */
  code?: string;
}

const USER_FIELDS = ['USERNAME', 'USER', 'EMAIL', 'LOGIN'];
const PASSWORD_FIELDS = ['PASSWORD', 'PASS'];

const SITE_NAME = new RegExp(`^\\$LP_(\\w+)_(?:${[...USER_FIELDS, ...PASSWORD_FIELDS].join('|')})$`);

/**
 * The `<SITE>` whose variables belong to this page: the one whose `LP_<SITE>_ORIGIN` lists it, or the one that its
 * host is named for. Failing that, on loopback, it is the only site that has variables, unless plain `LP_PASSWORD` is set.
 */
function siteOf(url: URL, secrets: Secrets): string | undefined {
  const named = secrets.placeholders().flatMap((placeholder) => SITE_NAME.exec(placeholder)?.[1] ?? []);
  const originOf = (site: string) => secrets.get(`$LP_${site}_ORIGIN`)?.value.trim();
  const sites = [...new Set(named)];
  const unpinned = sites.filter((site) => !originOf(site));
  const labels = url.hostname.toUpperCase().replaceAll('-', '').split('.');
  const isSet = (prefix: string) => PASSWORD_FIELDS.some((field) => secrets.get(prefix + field));
  const complete = unpinned.filter((site) => isSet(`$LP_${site}_`));
  return (
    sites.find((site) => originsIn(originOf(site)).includes(url.origin)) ??
    unpinned.find((site) => labels.includes(site.replaceAll('_', ''))) ??
    (isLoopback(url.hostname) && complete.length === 1 && !isSet('$LP_') ? complete[0] : undefined)
  );
}

/** The placeholders to type: `LP_<SITE>_<FIELD>`, or else `LP_<FIELD>`. Throws before anything is typed if one is unset. */
export function credentialsFor(pageUrl: string, secrets: Secrets, given: Partial<Credentials> = {}): Credentials {
  const url = new URL(pageUrl);
  const site = siteOf(url, secrets);
  const firstSet = (fields: string[]): string | undefined =>
    [...(site ? [`$LP_${site}_`] : []), '$LP_']
      .flatMap((prefix) => fields.map((field) => prefix + field))
      .find((name) => secrets.get(name));
  const find = (fields: string[]): string => {
    const found = firstSet(fields);
    if (found) return found;
    throw new LpError(
      'unset_variable',
      `LOGIN needs ${site ? `LP_${site}_${fields[0]} or ` : ''}LP_${fields[0]}, which is not set.`,
      {
        hint: `Set LP_USERNAME and LP_PASSWORD. For several sites set LP_<SITE>_USERNAME and LP_<SITE>_PASSWORD, and for this one LP_<SITE>_ORIGIN=${url.origin}.`,
      },
    );
  };
  const credentials = {
    username: given.username ?? find(USER_FIELDS),
    password: given.password ?? find(PASSWORD_FIELDS),
  };
  for (const typed of Object.values(credentials)) secrets.expand(typed, { keepUnknown: true });
  return { ...credentials, code: firstSet(['TOTP']) };
}
