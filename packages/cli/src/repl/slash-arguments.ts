import { LpError } from '@lp/core/base';
import { inputSchemaOf, type Tool } from '@lp/core/tools';

type Args = Record<string, unknown>;

const QUOTED = /^(?:'''([\s\S]*?)'''|"""([\s\S]*?)"""|'([^']*)'|"([^"]*)")(?=\s|$)/;

function readValue(source: string): [value: string, rest: string] | undefined {
  const quoted = QUOTED.exec(source);
  if (quoted)
    return [quoted.slice(1).find((part) => part !== undefined) ?? '', source.slice(quoted[0].length).trimStart()];
  const [bare = ''] = source.split(/\s/, 1);
  return /^['"]/.test(bare) ? undefined : [bare, source.slice(bare.length).trimStart()];
}

/** The argument that a bare value stands for. */
function positionalOf(tool: Tool): string | undefined {
  const { properties, required = [] } = inputSchemaOf(tool);
  if (required.length === 1 && !(tool.inspects && 'selector' in properties)) return required[0];
  return (
    ['url', 'path', 'selector'].find((name) => name in properties && (name !== 'path' || required.length === 0)) ??
    Object.keys(properties)[0]
  );
}

/** Reads what follows `/tool`: one positional value, `key=value` pairs, both, or a JSON object. */
export function parseSlashArguments(tool: Tool, source: string): Args {
  const refuse = (problem: string) =>
    new LpError('usage', `/${tool.name}: ${problem}`, {
      hint: `Give a value, key=value pairs or {json}. See /help ${tool.name}.`,
    });
  if (!source) return {};
  const { properties, required = [] } = inputSchemaOf(tool);
  const names = Object.keys(properties);
  const positional = positionalOf(tool);

  if (source.startsWith('{') && !source.startsWith('{{')) {
    let object: Args;
    try {
      object = JSON.parse(source);
    } catch {
      throw refuse('the arguments are not valid JSON.');
    }
    return positional === 'schema' && !('schema' in object) ? { schema: source } : object;
  }

  const args: Args = {};
  let rest = source;
  const knownKey = new RegExp(`(?:^|\\s)(?:${names.join('|')})=`, 'i');
  const startsWithKey = source.search(knownKey) === 0 || (required.length === 0 && /^\w+=/.test(source));
  if (!startsWithKey) {
    if (!positional) throw refuse('it takes no arguments.');
    const end = tool.codeArgument ? -1 : source.search(knownKey);
    const isQuoted = tool.codeArgument
      ? /^(?:$|\w+=)/.test(readValue(source)?.[1] ?? '.') && QUOTED.test(source)
      : QUOTED.test(source);
    const [value, after] =
      (isQuoted && readValue(source)) ||
      (end < 0 ? [source, ''] : [source.slice(0, end).trim(), source.slice(end).trim()]);
    args[
      /^\d+$/.test(value) && names.includes('backendNodeId') && !required.includes(positional)
        ? 'backendNodeId'
        : positional
    ] = value;
    rest = after;
  }
  while (rest) {
    const [pair, key = ''] = /^(\w+)=/.exec(rest) ?? [];
    // The text is not repeated, since it may be a password.
    if (!pair) throw refuse('only the first value may go without a key, and a value with spaces needs quotes.');
    const read = readValue(rest.slice(pair.length));
    if (!read) throw refuse(`the quote after ${pair} is never closed.`);
    [args[key], rest] = read;
  }
  return args;
}
