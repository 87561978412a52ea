import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { LpError, writeAtomic } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import { admitClauses, formatOf, type Run, Transcript } from '@lp/pandascript/internal';
import { readAttachments } from './attachments.js';
import type { TaskFlags } from './flags.js';
import { openModelFor } from './open.js';
import { usageLine } from './usage.js';

const FOR_SAVING =
  'Your steps will be saved as a script. Read any data for the answer with extract, so that the script prints it too.';

/** `lp agent --task`: the answer is the run's only output. */
export async function runTask(flags: TaskFlags, context: ToolContext, run: Run): Promise<{ summary: string }> {
  const { task = '', save, taskAttachment = [], taskAttachments = [], attach = [] } = flags;
  if (!task.trim()) throw new LpError('usage', 'The task is empty.', { hint: 'Give --task "what to find out or do".' });
  if (save && !existsSync(dirname(save)))
    throw new LpError('usage', `The folder of ${save} does not exist.`, {
      hint: 'Create it, or give --save another path.',
    });
  admitClauses([{ verb: 'task', text: task }], context.secrets);
  const { texts, files } = await readAttachments([...taskAttachment, ...taskAttachments, ...attach]);
  const model = await openModelFor({ context, run }, flags, '--task');
  const { Assistant } = await import('./assistant.js');

  const transcript = save ? new Transcript(context) : undefined;
  transcript?.comment(task);
  try {
    const answer = await new Assistant(model, context).answer(
      [task, ...(save ? [FOR_SAVING] : []), ...texts].join('\n\n'),
      { run, files },
    );
    run.output(answer);
    if (save && transcript) {
      await writeAtomic(save, transcript.print(formatOf(save)));
      run.note(`Saved the steps as ${save}`);
    }
    return { summary: 'The task is done.' };
  } finally {
    transcript?.stop();
    run.note(usageLine(model.usage));
  }
}
