// The secret rules as they apply to a tool's arguments.
import { LpError } from '@lp/base/errors';
import { mapStrings } from '@lp/base/secrets/map-strings';
import type { Secrets } from '@lp/base/secrets/secrets';
import type { Caller, Tool } from './tool.js';

type Args = Record<string, unknown>;

/** Inside any kind of JavaScript or JSON string, the result reads back as `value`. */
const escapeForString = (value: string): string =>
  value.replace(/[^\w .-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const mapArguments = (tool: Tool, args: Args, change: (text: string, name: string) => string): Args =>
  Object.fromEntries(
    Object.entries(args).map(([name, value]) => [
      name,
      tool.literalArguments?.includes(name) ? value : mapStrings(value, (text) => change(text, name)),
    ]),
  );

/** The arguments with values in place of placeholders. */
export function expandArguments(tool: Tool, typed: Args, secrets: Secrets, caller: Caller): Args {
  // With no variables in play, a person or a model who types `{{x}}` means that text.
  const lenient = caller !== 'script' && !secrets.placeholders().some((name) => name.startsWith('{{'));
  return mapArguments(tool, typed, (text, name) => {
    const [secret] = caller === 'model' && name !== tool.secretArgument ? secrets.secretsIn(text) : [];
    if (secret)
      throw new LpError('secret_refused', `${secret} is a secret, so it cannot be the ${name} of ${tool.name}.`, {
        hint: 'Use it only as the value of fill.',
      });
    const isCode = name === tool.codeArgument;
    const isSource = isCode || (name === 'schema' && typeof typed.schema === 'string');
    return secrets.expand(text, { keepUnknown: lenient || isCode, escape: isSource ? escapeForString : undefined });
  });
}

/** The arguments as a recording may hold them. A selector that happens to hold a user name stays as it is. */
export const recordedArguments = (tool: Tool, typed: Args, secrets: Secrets): Args =>
  mapArguments(tool, typed, (text, name) =>
    secrets.toPlaceholders(text, { secretsOnly: name !== 'value' && name !== 'url' }),
  );
