// Starts a page process that may do nothing but use its two pipes.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Limits } from '@lp/base/limits';
import { LENGTH_BYTES, loadProgram } from './programs.js';

/** Reads both programs from stdin, so that the process needs no access to any file and knows no path. */
const LOADER = `
const load = process.getBuiltinModule;
const fill = (bytes) => {
  for (let at = 0; at < bytes.length; ) at += load('node:fs').readSync(0, bytes, at, bytes.length - at) || process.exit();
  return bytes;
};
const part = () => fill(Buffer.allocUnsafeSlow(fill(Buffer.alloc(${LENGTH_BYTES})).readUInt32LE()));
const compile = (options) => {
  const [text, code] = [part().toString(), part()];
  return new (load('node:vm').Script)(text, { filename: 'lp', cachedData: code.length ? code : undefined, ...options });
};
compile().runInThisContext()(load, compile);`;

export function commandLine(program: string, limits: Limits): string[] {
  const v8Flags = [
    '--disallow-code-generation-from-strings',
    // Node 20's default. Later versions take several times as much, and a smaller one costs a fifth more CPU.
    '--max-semi-space-size=16',
    // Inlining takes V8 longer than it saves in a process that runs this much code, this briefly.
    '--no-turbo-inlining',
    // V8 would keep the context of a closed page through two more collections.
    '--retain-maps-for-n-gc=0',
    // A page's nodes and boxes die with it, so none is to start out in the old heap.
    '--no-allocation-site-pretenuring',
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

/** Hands a new process its own program, and then the bindings. Both load here while the runtime starts. */
export async function supply({ stdin }: ChildProcessWithoutNullStreams): Promise<void> {
  stdin.write(await loadProgram('dom-process'));
  stdin.write(await loadProgram('dom-realm'));
}
