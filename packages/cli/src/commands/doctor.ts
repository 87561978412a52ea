import type { BrowserOptions } from '@lp/core';
import { EXIT_CODES, stateRoot, VERSION } from '@lp/core/base';
import { findChrome } from '@lp/core/frontend';
import type { Command } from 'commander';
import { modelKeys } from '../agent/providers.js';

interface Finding {
  name: string;
  /** `missing` is for what lp can work without. */
  status: 'ok' | 'missing' | 'broken';
  detail: string;
  hint?: string;
}

interface Flags {
  chrome?: string;
  workdir?: string;
  json?: boolean;
}

const PROBE = `data:text/html,<p></p><script>document.querySelector('p').textContent = 6 * 7</script>`;

function runtime(): Finding {
  const { deno, node } = process.versions;
  const [major = 0, minor = 0] = node.split('.').map(Number);
  const detail = `lp ${VERSION} on ${deno ? `Deno ${deno}` : `Node ${node}`}, ${process.platform} ${process.arch}`;
  if (deno || major > 20 || (major === 20 && minor >= 18)) return { name: 'runtime', status: 'ok', detail };
  return { name: 'runtime', status: 'broken', detail, hint: 'Install Node 20.18 or later.' };
}

/** Runs a script on an engine, since a program that exists may still not start. */
async function engine(options: BrowserOptions & { engine: string }, detail: string): Promise<Finding> {
  const { fetchPage } = await import('@lp/core');
  const { data, error } = await fetchPage(PROBE, { ...options, extract: { answer: 'p' } });
  const name = `${options.engine} engine`;
  if (data?.answer === '42') return { name, status: 'ok', detail };
  return { name, status: 'broken', detail: error?.message ?? 'It did not run a test script.', hint: error?.hint };
}

function browser({ chrome }: Flags): Promise<Finding> | Finding {
  const path = findChrome({ chrome });
  if (path || chrome || process.env.CHROME_PATH) return engine({ engine: 'browser', chrome }, path ?? '');
  return {
    name: 'browser engine',
    status: 'missing',
    detail: 'No Chrome, Chromium or Edge was found. Pages that need one are read without it, with a warning.',
    hint: 'Install one (on Debian: apt-get install chromium chromium-headless-shell), or set CHROME_PATH.',
  };
}

function models(): Finding {
  const keys = modelKeys().map(({ variable }) => variable);
  if (keys.length) return { name: 'model keys', status: 'ok', detail: keys.join(', ') };
  return {
    name: 'model keys',
    status: 'missing',
    detail: 'None is set. Only tasks in free language need a model.',
    hint: 'Set ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY, or use --provider ollama.',
  };
}

export function define(command: Command): void {
  command
    .option('--chrome <path>', 'test this browser (or CHROME_PATH)')
    .option('--workdir <folder>', 'the folder that holds .lp/')
    .option('--json', 'print the findings as JSON')
    .action(async (flags: Flags) => {
      const state: Finding = { name: 'state folder', status: 'ok', detail: stateRoot(flags.workdir) };
      const dom = engine({ engine: 'dom' }, 'runs scripts');
      const findings = await Promise.all([runtime(), dom, browser(flags), models(), state]);
      const lines = findings.map(
        ({ name, status, detail, hint }) =>
          `${status.padEnd(9)}${name.padEnd(16)}${detail}${hint ? `\n${' '.repeat(25)}${hint}` : ''}`,
      );
      process.stdout.write(`${flags.json ? JSON.stringify(findings) : lines.join('\n')}\n`);
      if (findings.some(({ status }) => status === 'broken')) process.exitCode = EXIT_CODES.error;
    });
}
