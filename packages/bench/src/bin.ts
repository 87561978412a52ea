#!/usr/bin/env node
import { LpError, VERSION } from '@lp/core/base';
import { runCommand, runMain } from '@lp/core/frontend';
import { Command } from 'commander';

/** Each is the file of that name in commands/. */
const SUMMARIES: Record<string, string> = {
  throughput: 'Pages a second, CPU and memory, beside Chromium and other tools (the default)',
  fidelity: "How often lp's answer equals Chromium's, and how often it stays light",
  main: "How much of each page's own text --main keeps, and how much else it lets in",
  layout: "How many of dom's boxes are where Chromium has them, and why the rest are not",
  mcp: 'Time, memory and tokens of two tasks over MCP, beside @playwright/mcp',
  heal: 'How often a script survives a changed page',
  passes: 'How often an objective still passes on a page changed to make it false',
  agent: 'The cost of plain-English steps, on a first run and on replay',
  session: 'The time that each command of a named session takes',
};

const overview = Object.entries(SUMMARIES).map(([name, summary]) => `  ${name.padEnd(12)}${summary}`);

await runMain(async () => {
  const args = process.argv.slice(2);
  const name = args[0] && !args[0].startsWith('-') ? String(args.shift()) : 'throughput';
  if (!Object.hasOwn(SUMMARIES, name))
    throw new LpError('usage', `"${name}" is not a command.`, {
      hint: `The commands are ${Object.keys(SUMMARIES).join(', ')}.`,
    });
  const { define } = (await import(`./commands/${name}.ts`)) as { define(command: Command): void };
  const command = new Command(`lp-bench ${name}`).description(SUMMARIES[name] ?? '').version(VERSION);
  if (name === 'throughput') command.addHelpText('after', `\nCommands:\n${overview.join('\n')}`);
  define(command);
  await runCommand(command, args);
});
