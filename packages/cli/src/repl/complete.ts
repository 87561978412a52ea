import { inputSchemaOf, type ToolContext } from '@lp/core/tools';
import { COMMANDS } from '@lp/pandascript/internal';
import { META_COMMANDS } from './help.js';

function choicesFor(before: string, word: string, context: ToolContext): string[] {
  const slashNames = [...context.tools.map(({ name }) => name), ...Object.keys(META_COMMANDS)];
  if (word.startsWith('$')) return context.secrets.placeholders();
  if (!before) return word.startsWith('/') ? slashNames.map((name) => `/${name}`) : [...COMMANDS.keys()];
  if (before === '/help') return slashNames;
  const tool = context.find(/^\/(\w+)/.exec(before)?.[1] ?? '');
  return tool ? Object.keys(inputSchemaOf(tool).properties).map((name) => `${name}=`) : [];
}

/** What the word before the cursor may become, in any case, and that word. */
export function complete(line: string, context: ToolContext): [choices: string[], word: string] {
  const [word = ''] = /\$\w*$/.exec(line) ?? /\S*$/.exec(line) ?? [];
  const before = line.slice(0, line.length - word.length).trim();
  const choices = choicesFor(before, word, context);
  return [choices.filter((choice) => choice.toLowerCase().startsWith(word.toLowerCase())), word];
}
