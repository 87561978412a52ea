import { Secrets } from '@lp/base/secrets/secrets';

/** The `LP_*` variables of a command. A secret that is on its command line, as in a header or a URL, counts as used. */
export function commandSecrets(): Secrets {
  const secrets = new Secrets();
  for (const argument of process.argv.slice(2)) secrets.use(argument);
  return secrets;
}
