import { LpError, VERSION } from '@lp/core/base';
import { runCommand } from '@lp/core/frontend';
import { CATALOG, loadCommand, SUMMARIES } from './catalog.js';

function overview(): string {
  const sections = Object.entries(CATALOG).map(([heading, commands]) =>
    [`${heading}:`, ...Object.entries(commands).map(([name, summary]) => `  ${name.padEnd(10)}${summary}`)].join('\n'),
  );
  const footer = 'Run "lp COMMAND --help" for its flags. Start with: lp fetch https://example.com';
  return `${['Usage: lp COMMAND [flags]', ...sections, footer].join('\n\n')}\n`;
}

function unknownCommand(word: string): LpError {
  const near = [...SUMMARIES.keys()].find((name) => [...name].sort().join('') === [...word].sort().join(''));
  let hint = near ? `Did you mean "lp ${near}"?` : 'See lp --help for the commands. Flags go after the command.';
  if (/\.(lp|js|ts|md)$/.test(word)) hint = `To run that file: lp run ${word}`;
  else if (/[.:]/.test(word)) hint = `To read that page: lp fetch ${word}`;
  return new LpError('usage', `"${word}" is not a command.`, { hint });
}

export async function dispatch([name, ...args]: string[]): Promise<void> {
  if (name === 'help' && args[0]) return dispatch([args[0], '--help']);
  if (!name || ['help', '--help', '-h'].includes(name)) return void process.stdout.write(overview());
  if (['version', '--version', '-V', '-v'].includes(name)) return void process.stdout.write(`${VERSION}\n`);
  if (!SUMMARIES.has(name)) throw unknownCommand(name);
  await runCommand(await loadCommand(name), args);
}
