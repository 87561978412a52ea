// Starts a page process that may do nothing but use its two pipes.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Limits } from '@lp/base/limits';

export interface Bundles {
  process: Buffer;
  realm: Buffer;
}

let bundles: Promise<Bundles> | undefined;

export function loadBundles(): Promise<Bundles> {
  bundles ??= Promise.all([import('#dist/dom-process.js'), import('#dist/dom-realm.js')]).then(([process, realm]) => ({
    process: Buffer.from(process.default),
    realm: Buffer.from(realm.default),
  }));
  return bundles;
}

/** Reads the program from stdin, so that the process needs no access to any file and knows no path. */
const loader = (length: number): string => `
const load = process.getBuiltinModule, program = Buffer.alloc(${length});
for (let at = 0; at < program.length; ) at += load('node:fs').readSync(0, program, at, program.length - at) || process.exit();
load('node:vm').runInThisContext(program.toString(), { filename: 'lp' })(load);`;

function commandLine(program: string, limits: Limits): string[] {
  const v8Flags = [
    '--disallow-code-generation-from-strings',
    // Node 20's default. Later versions take several times as much, and a smaller one costs a fifth more CPU.
    '--max-semi-space-size=16',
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

export function launch({ process: program }: Bundles, limits: Limits): ChildProcessWithoutNullStreams {
  const child = spawn(process.execPath, commandLine(loader(program.length), limits), {
    env: environment(),
    // Its own process group: Ctrl-C is for lp, which then ends the process in good order.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  child.stdin.write(program);
  return child;
}
