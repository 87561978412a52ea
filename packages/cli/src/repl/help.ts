import { LpError } from '@lp/core/base';
import { inputSchemaOf, type ToolContext } from '@lp/core/tools';
import { COMMANDS } from '@lp/pandascript/internal';

/** The slash commands that are not tools. */
export const META_COMMANDS = {
  help: { args: '[tool]', summary: "Show this list, or one tool's arguments" },
  save: { args: '[file] [append|replace]', summary: 'Write the steps so far as a .js script, or as .lp' },
  load: { args: 'file', summary: 'Run a script in this browser' },
  login: { args: '', summary: 'The same as LOGIN' },
  acceptCookies: { args: '', summary: 'The same as ACCEPT_COOKIES' },
  quit: { args: '', summary: 'Leave; so does Ctrl-D' },
} as const;

const table = (rows: string[][]): string =>
  rows.map(([name = '', summary]) => `  ${name.padEnd(31)} ${summary}`).join('\n');

function overview({ tools }: ToolContext): string {
  return [
    'Commands (uppercase; TAB completes them):',
    table(Array.from(COMMANDS.values(), ({ usage, summary }) => [usage, summary])),
    '\nTools (with one value, key=value pairs or {json}):',
    table(tools.map(({ name, description }) => [`/${name}`, description.replace(/\.(?: .*)?$/s, '')])),
    '\nThe REPL:',
    table(Object.entries(META_COMMANDS).map(([name, { args, summary }]) => [`/${name} ${args}`, summary])),
    '\nAny other line is plain language. Ctrl-C cancels a command.',
  ].join('\n');
}

export function helpOn(topic: string, context: ToolContext): string {
  const name = topic.replace(/^\//, '');
  if (!name) return overview(context);
  const tool = context.find(name);
  const upper = name.toUpperCase();
  const meta = Object.entries(META_COMMANDS).find(([each]) => each.toUpperCase() === upper);
  const command = COMMANDS.get(upper);
  if (command && (name === upper || !(tool || meta))) return `${command.usage}\n${command.summary}.`;
  if (tool) return `/${tool.name}: ${tool.description}\n${JSON.stringify(inputSchemaOf(tool), null, 2)}`;
  if (meta) return `/${meta[0]} ${meta[1].args}\n${meta[1].summary}.`;
  throw new LpError('usage', `There is no tool or command named "${name}".`, { hint: '/help lists them all.' });
}
