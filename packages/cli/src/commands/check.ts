import { EXIT_CODES, LpError, Secrets, toLpError } from '@lp/core/base';
import { printError } from '@lp/core/frontend';
import {
  emptyScriptError,
  evalProblemsOf,
  formatOf,
  gapsIn,
  hasSteps,
  jsProblemsOf,
  PlainLines,
  problemsOf,
  readScript,
  scanScript,
} from '@lp/pandascript/internal';
import type { Command } from 'commander';
import { addModelFlags, type ModelFlags } from '../agent/flags.js';
import { toStdout } from '../report/render.js';
import { isWorkflow } from '../sessions/workflow-flags.js';
import { addVariableFlags, loadVariables, type VariableFlags } from '../verify/variables.js';

type Flags = ModelFlags & VariableFlags;

async function problemsIn(file: string, flags: Flags): Promise<LpError[]> {
  const secrets = new Secrets({ variables: await loadVariables(flags) });
  if (/\.md$/i.test(file))
    return (await import('../verify/index.js')).prepareChecks(file, { flags, secrets }).then(() => []);
  const { text } = await readScript(file);
  if (isWorkflow(file, text))
    throw new LpError('usage', `${file} is a workflow, which lp check cannot read.`, { hint: 'Check it with tsc.' });
  if (!hasSteps(text, file)) throw emptyScriptError(file);
  if (formatOf(file) === 'js')
    return [...gapsIn(text, file), ...jsProblemsOf(text, file, secrets)].map((problem) => secrets.maskError(problem));
  const { entries, problems } = scanScript(text, file);
  const lines = new PlainLines(secrets, (await import('../agent/index.js')).modelState(flags));
  return [...problems, ...gapsIn(text, file), ...evalProblemsOf(entries), ...problemsOf(entries, secrets, lines)]
    .sort((a, b) => a.line - b.line)
    .map((problem) => secrets.maskError(problem));
}

export function define(command: Command): void {
  addModelFlags(addVariableFlags(command.argument('<file...>', '.lp or .js scripts, or Markdown tests')));
  command.action(async (files: string[], flags: Flags) => {
    for (const file of files) {
      const problems = await problemsIn(file, flags).catch((thrown) => [toLpError(thrown)]);
      problems.forEach(printError);
      if (problems.length === 0) toStdout(`${file}: ok`);
      else process.exitCode = EXIT_CODES.error;
    }
  });
}
