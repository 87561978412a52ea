// The commands of a `.lp` script. They follow from the tools' own definitions.
import { type ScriptLine, type StepForms, type Tool, tools } from '@lp/core/tools';

/** One command of a `.lp` script, with its arguments by name. Its strings still hold their `$LP_*` and `{{name}}` placeholders. */
export interface Step {
  /** Such as `GOTO`, `CLICK` or `EXTRACT`. */
  command: string;
  selector?: string;
  url?: string;
  value?: string;
  text?: string;
  key?: string;
  path?: string;
  schema?: string;
  script?: string;
  [argument: string]: string | number | boolean | undefined;
}

/** What scripts need to know of a tool. */
export type Callable = Pick<Tool, 'name' | 'effect'> &
  Partial<Pick<Tool, 'input' | 'secretArgument' | 'codeArgument'>> & { step: StepForms };

/** The calls that only scripts have. */
const SCRIPT_CALLS: readonly Callable[] = [
  {
    name: 'assert',
    effect: 'read',
    step: {
      lines: [
        { usage: "ASSERT 'selector' ['text']", summary: 'Fail unless a visible element matches, and shows the text' },
      ],
      event: 'verify',
    },
  },
  { name: 'sentence', effect: 'write', step: { positional: ['text'], event: 'instruct' } },
  {
    name: 'login',
    effect: 'write',
    step: { lines: [{ usage: 'LOGIN', summary: "Fill and send the page's login form from LP_* variables" }] },
  },
  {
    name: 'acceptCookies',
    effect: 'write',
    step: {
      lines: [{ usage: 'ACCEPT_COOKIES', summary: "Accept the page's cookie banner, if it has one" }],
      event: 'accept_cookies',
    },
  },
];

/** Everything that a script can call, by name. */
export const CALLS: ReadonlyMap<string, Callable> = new Map(
  [...tools.filter((tool): tool is Tool & Callable => tool.step !== undefined), ...SCRIPT_CALLS].map((call) => [
    call.name,
    call,
  ]),
);

export interface Parameter {
  name: string;
  type: 'text' | 'number' | 'boolean';
  isQuoted: boolean;
  isOptional: boolean;
}

export interface Command extends ScriptLine {
  name: string;
  call: Callable;
  parameters: Parameter[];
}

function commandOf(line: ScriptLine, call: Callable): Command {
  const [name = '', ...words] = line.usage.split(' ');
  const parameters = words.map((word): Parameter => {
    const parameter = word.replace(/\W/g, '');
    const takes = (value: unknown): boolean => call.input?.shape[parameter].safeParse(value).success ?? true;
    const type = takes('text') ? 'text' : takes(true) ? 'boolean' : 'number';
    return { name: parameter, type, isQuoted: word.includes("'"), isOptional: word.startsWith('[') };
  });
  const shown = parameters.map(({ name, type }, index) =>
    type === 'boolean' ? words[index]?.replace(name, 'true|false') : words[index],
  );
  return { ...line, usage: [name, ...shown].join(' '), name, call, parameters };
}

export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  [...CALLS.values()]
    .flatMap((call) => call.step.lines?.map((line) => commandOf(line, call)) ?? [])
    .map((command) => [command.name, command]),
);

/** The definition of a step's command. */
export function commandFor({ command }: Pick<Step, 'command'>): Command {
  const known = COMMANDS.get(command);
  if (!known) throw new TypeError(`${command} is not a command.`);
  return known;
}
