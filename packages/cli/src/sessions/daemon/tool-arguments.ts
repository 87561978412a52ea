import { LpError } from '@lp/core/base';
import { inputSchemaOf, type Tool } from '@lp/core/tools';

/** `name selector|ref value [other=…]`, as the shell takes it. */
export function usageOf(tool: Tool): string {
  const { properties, required = [] } = inputSchemaOf(tool);
  const optional = Object.keys(properties).filter(
    (name) => !required.includes(name) && !/^(?:selector|backendNodeId)$/.test(name),
  );
  const target = 'backendNodeId' in properties ? ['[TARGET]'] : [];
  return [
    tool.name,
    ...target,
    ...required.map((name) => name.toUpperCase()),
    ...optional.map((name) => `[${name}=]`),
  ].join(' ');
}

function asJsonArguments(word: string, names: string[], required: string[]): Record<string, unknown> | undefined {
  try {
    const parsed = word.trimStart().startsWith('{') ? JSON.parse(word) : undefined;
    // Any other object is the value of an argument, such as a schema.
    const fits =
      required.every((name) => name in parsed) &&
      (required.length > 0 || Object.keys(parsed).every((key) => names.includes(key)));
    return fits ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A tool's arguments from the words of a command line: one JSON object, or `name=value` words and plain ones.
 * Plain words give the element, as a ref or a selector, and then the required arguments in order.
 */
export function argumentsFrom(tool: Tool, words: readonly string[]): Record<string, unknown> {
  const { properties, required = [] } = inputSchemaOf(tool);
  const names = Object.keys(properties);
  const json = words.length === 1 ? asJsonArguments(words[0] as string, names, required) : undefined;
  if (json) return json;

  const args: Record<string, unknown> = {};
  const plain: string[] = [];
  for (const word of words) {
    const [, key = '', value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    const name = names.find((known) => known.toLowerCase() === key.toLowerCase());
    if (name) args[name] = value;
    else plain.push(word);
  }
  const wanted = required.filter((name) => !(name in args));
  const isUrl = /^https?:\/\//.test(plain[0] ?? '') && names.includes('url');
  if (
    plain.length > wanted.length &&
    names.includes('backendNodeId') &&
    !isUrl &&
    !args.selector &&
    !args.backendNodeId
  )
    wanted.unshift(/^\d+$/.test(plain[0] as string) ? 'backendNodeId' : 'selector');
  if (plain.length > wanted.length && isUrl) wanted.unshift('url');
  if (plain.length > wanted.length)
    throw new LpError('usage', `${tool.name} was given ${plain.length - wanted.length} more word(s) than it takes.`, {
      hint: `Write: lp tool ${usageOf(tool)}. Put quotes around a value with spaces.`,
    });
  return { ...args, ...Object.fromEntries(plain.map((word, index) => [wanted[index], word])) };
}
