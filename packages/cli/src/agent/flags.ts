import { LpError } from '@lp/core/base';
import { wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { BROWSER_PROVIDERS } from '../grids/names.js';
import { EFFORTS, type Effort } from './effort.js';
import { isModelProvider, PROVIDERS } from './providers.js';

export const DEFAULT_MAX_STEPS = 30;

export interface ModelFlags {
  /** At most one model provider and one browser provider. */
  provider?: string[];
  model?: string;
  baseUrl?: string;
  systemPrompt?: string;
  /** False with `--no-llm`. */
  llm?: boolean;
  maxSteps?: number;
  maxTokens?: number;
  effort?: Effort;
  /** US dollars for a million tokens. */
  price?: { input: number; output: number };
}

export interface TaskFlags extends ModelFlags {
  task?: string;
  taskAttachment?: string[];
  taskAttachments?: string[];
  attach?: string[];
  save?: string;
  listModels?: boolean;
}

function provider(name: string, earlier: string[] = []): string[] {
  const models = Object.keys(PROVIDERS);
  if (![...models, ...BROWSER_PROVIDERS].includes(name))
    throw new LpError('usage', `"${name}" is not a provider.`, {
      hint: `Models: ${models.join(', ')}, or any compatible server with --base-url. Browsers: ${BROWSER_PROVIDERS.join(', ')}.`,
    });
  const rival = earlier.find((other) => other !== name && isModelProvider(other) === isModelProvider(name));
  if (rival)
    throw new LpError('usage', `--provider names both ${rival} and ${name}.`, {
      hint: 'Give at most one model provider and one browser provider.',
    });
  return [...earlier, name];
}

function price(text: string): ModelFlags['price'] {
  const [, input, output] = /^(\d+(?:\.\d+)?),(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  if (input) return { input: Number(input), output: Number(output) };
  throw new LpError('usage', `--price cannot be "${text}".`, {
    hint: 'Give the US dollars for a million input and output tokens, such as 3,15.',
  });
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function addModelFlags(command: Command): Command {
  const option = (flags: string, description: string) => command.createOption(flags, description).helpGroup('Model:');
  const providers = `a model (${Object.keys(PROVIDERS).join(', ')}) or a browser (${BROWSER_PROVIDERS.join(', ')})`;
  return command
    .addOption(option('-p, --provider <name>', `${providers}; repeats`).argParser(provider))
    .addOption(option('--model <id>', 'the model, alone or as provider/model'))
    .addOption(option('--base-url <url>', "the provider's address, or an OpenAI-compatible server"))
    .addOption(option('--system-prompt <text>', "instructions to add to lp's own"))
    .addOption(option('--no-llm', 'use no model, even if a key is set'))
    .addOption(
      option('--max-steps <n>', `steps allowed (default: ${DEFAULT_MAX_STEPS} of a model's)`).argParser(
        wholeNumber('--max-steps'),
      ),
    )
    .addOption(option('--max-tokens <n>', 'tokens that the run may use').argParser(wholeNumber('--max-tokens')))
    .addOption(option('--effort <level>', 'how long the model thinks').choices(EFFORTS))
    .addOption(option('--price <in,out>', 'US dollars for a million tokens, to report the cost').argParser(price));
}

export function addTaskFlags(command: Command): Command {
  const option = (flags: string, description?: string) => command.createOption(flags, description).helpGroup('Task:');
  return command
    .addOption(option('--task <text>', 'give the model one task, and print its answer'))
    .addOption(
      option('--task-attachment <file>', 'a text, image, audio or PDF file for the task; repeats').argParser(repeated),
    )
    .addOption(option('--task-attachments <file>').argParser(repeated).hideHelp())
    .addOption(option('-a, --attach <file>').argParser(repeated).hideHelp())
    .addOption(option('--save <file>', "write the task's steps as a .lp or .js script"))
    .addOption(option('--list-models', "print the provider's models"));
}
