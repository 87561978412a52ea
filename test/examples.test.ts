// Runs the `console` blocks of the README and the tutorial, and compares what they print. An ellipsis stands for any text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkPipelines } from './support/examples.js';
import { LP, needs, ROOT, start, startLp, tempDir } from './support/index.js';

const DOCUMENTED_ORIGIN = 'http://127.0.0.1:4400';

function examplesOf(file) {
  const blocks = readFileSync(join(ROOT, file), 'utf8').matchAll(/^```console\n([\s\S]*?)^```/gm);
  return [...blocks].flatMap(([, block]) =>
    block
      .split(/^\$ /m)
      .slice(1)
      .map((example) => {
        const [, command, output] = /^(.*<<'END'\n[\s\S]*?\nEND|.*)\n([\s\S]*)/.exec(example);
        return { command, output };
      }),
  );
}

const patternOf = (output) =>
  new RegExp(`^${output.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/…\n?/g, '[\\s\\S]*')}$`);

test
  .skipIf(!needs('chromium') || !needs('bash'))
  .each(['README.md', 'apps/docs/index.md', 'apps/docs/guide/tutorial.md'])('%s', async (file) => {
  const cwd = tempDir();
  let site: ReturnType<typeof startLp> | undefined;
  let origin = '';
  async function serveDemo(args) {
    site?.child.kill('SIGINT');
    await site?.done;
    site = startLp([...args, '--port', origin ? new URL(origin).port : '0']);
    await expect.poll(() => site.output.stdout, { timeout: 60_000 }).toContain('http');
    origin = /http\S+/.exec(site.output.stdout)[0];
    return site.output.stdout;
  }

  await serveDemo(['demo', '--serve']);
  const examples = examplesOf(file);
  expect(examples.length).toBeGreaterThan(0);
  let prelude = `exec 2>&1; lp() { "${process.execPath}" "${LP}" "$@"; }\n`;
  for (const example of examples) {
    const [command, output] = [example.command, example.output].map((text) =>
      text.replaceAll(DOCUMENTED_ORIGIN, origin),
    );
    if (command.startsWith('export ')) prelude += `${command}\n`;
    const printed = command.includes('demo --serve')
      ? await serveDemo(command.split(' ').slice(1))
      : (await start('bash', ['-c', prelude + command], { cwd }).done).stdout;
    expect(printed, command).toMatch(patternOf(output));
  }
});

test('the scraper and the docs crawl of examples/ work', () => checkPipelines(join(ROOT, 'examples')));
