import { LpError } from '@lp/core/base';
import { editDistance } from '../text.js';
import { COMMANDS } from './step.js';

/** Why a line that is no command cannot run without a model, with the command that it may have been meant as. */
export function plainLineError(text: string): LpError {
  const [word = ''] = /^[A-Za-z_]{1,40}/.exec(text) ?? [];
  const upper = word.toUpperCase();
  const meant = COMMANDS.get(upper);
  // Followed by words, it is the verb of a sentence.
  if (meant && (word === upper || !/^\s+\p{L}+\s+\p{L}/u.test(text.slice(word.length)))) {
    const message =
      word === upper
        ? `A space must follow ${upper}.`
        : `Commands are uppercase: write ${upper}, not ${word}. There is no model to take this line as plain language.`;
    return new LpError('bad_script', message, { hint: `Usage: ${meant.usage}` });
  }
  if (text.startsWith('//'))
    return new LpError('bad_script', 'This is not a command.', { hint: 'A comment starts with #.' });
  const near = [...COMMANDS.values()].find(
    ({ name }) => word === upper && word.length > 2 && editDistance(upper, name) <= (word.length > 4 ? 2 : 1),
  );
  if (near) return new LpError('bad_script', `${word} is not a command.`, { hint: `Did you mean ${near.usage}?` });
  return new LpError('no_model', 'This is not a command, and there is no model to take it as plain language.', {
    hint: `Start the line with one of ${[...COMMANDS.keys()].join(', ')}, or set a model key such as ANTHROPIC_API_KEY.`,
  });
}
