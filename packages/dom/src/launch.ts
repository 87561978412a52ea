// Starts a page process that may do nothing but use its two pipes.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Limits } from '@lp/base/limits';

const LENGTH_BYTES = 4;

/** Reads the program from stdin, after its length, so that the process needs no access to any file and knows no path. */
const LOADER = `
const load = process.getBuiltinModule;
const read = (bytes) => {
  for (let at = 0; at < bytes.length; ) at += load('node:fs').readSync(0, bytes, at, bytes.length - at) || process.exit();
  return bytes;
};
const program = read(Buffer.alloc(read(Buffer.alloc(${LENGTH_BYTES})).readUInt32LE()));
load('node:vm').runInThisContext(program.toString(), { filename: 'lp' })(load);`;

function commandLine(program: string, limits: Limits): string[] {
  const v8Flags = [
    '--disallow-code-generation-from-strings',
    // Node 20's default. Later versions take several times as much, and a smaller one costs a fifth more CPU.
    '--max-semi-space-size=16',
    // Inlining takes V8 longer than it saves in a process that runs this much code, this briefly.
    '--no-turbo-inlining',
    // V8 would keep the context of a closed page through two more collections.
    '--retain-maps-for-n-gc=0',
    `--max-old-space-size=${Math.ceil(limits.pageMemoryBytes / 2 ** 20)}`,
  ];
  if ('Deno' in globalThis) {
    const url = `data:text/javascript,${encodeURIComponent(program)}`;
    return ['run', '--no-prompt', '--no-config', '--no-remote', '--no-npm', `--v8-flags=${v8Flags.join(',')}`, url];
  }
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  return [permission, '--experimental-vm-modules', '--no-warnings', ...v8Flags, '--eval', program];
}

/** Empty, but for the time zone, which pages show, and the switch that makes Electron's binary act as Node. */
function environment(): Record<string, string> {
  const { TZ } = process.env;
  return { ...(TZ && { TZ }), ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }) };
}

export function launch(limits: Limits): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, commandLine(LOADER, limits), {
    env: environment(),
    // Its own process group: Ctrl-C is for lp, which then ends the process in good order.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}

/** Hands a new process its program, and returns the bindings. Both load here while the runtime starts. */
export async function supply({ stdin }: ChildProcessWithoutNullStreams): Promise<string> {
  const program = Buffer.from((await import('#dist/dom-process.js')).default);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(program.length);
  stdin.write(length);
  stdin.write(program);
  return (await import('#dist/dom-realm.js')).default;
}
