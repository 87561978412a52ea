// Compiles a program whole, in a process with a page process's flags, since V8 refuses code that was made with others.
import { execFileSync } from 'node:child_process';
import { DEFAULT_LIMITS } from '../../base/src/limits.js';
import { commandLine } from '../src/launch.js';

const COMPILER = `
const [fs, v8, vm] = ['node:fs', 'node:v8', 'node:vm'].map(process.getBuiltinModule);
const text = fs.readFileSync(0, 'utf8');
v8.setFlagsFromString('--no-lazy');
const script = new vm.Script(text, { filename: 'lp' });
v8.setFlagsFromString('--lazy');
process.stdout.write(script.createCachedData());`;

export const compiledCodeOf = (text: string): Buffer =>
  execFileSync(process.execPath, commandLine(COMPILER, DEFAULT_LIMITS), {
    input: text,
    env: {},
    maxBuffer: Number.POSITIVE_INFINITY,
  });
