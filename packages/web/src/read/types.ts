// What the readers take and give.

export interface ExtractField {
  selector?: string;
  attr?: string;
  fields?: ExtractSchema;
  /** The most matches to take, in a list. */
  limit?: number;
  /** Leaves `href` and `src` as written. */
  raw?: boolean;
  /** Takes only the matches that a person can see, and their text as it is shown. */
  visible?: boolean;
  /** The inner HTML in place of the text. */
  html?: boolean;
  /** The first number in the text or attribute, or null. */
  number?: boolean;
  /** Makes no match a failure. */
  required?: boolean;
}

export type ExtractSpec = string | ExtractField | readonly (string | ExtractField)[];

export interface ExtractSchema {
  readonly [name: string]: ExtractSpec;
}

type ExtractedItem<S> = S extends { fields: infer F }
  ? Extracted<F>
  : S extends { number: true }
    ? number | null
    : S extends { attr: string }
      ? string | null
      : string;

type ExtractedValue<S> = S extends readonly (infer Item)[]
  ? ExtractedItem<Item>[]
  : S extends { required: true }
    ? NonNullable<ExtractedItem<S>>
    : ExtractedItem<S> | null;

type CheckedItem<Item> = Item extends string
  ? unknown
  : { [K in keyof Item]: K extends 'fields' ? CheckedSchema<Item[K]> : K extends keyof ExtractField ? unknown : never };

/** A schema's type is inferred, which lets any key pass. This makes a misspelt option an error. */
export type CheckedSchema<S> = S extends ExtractSchema
  ? string extends keyof S
    ? unknown
    : { [K in keyof S]: S[K] extends readonly (infer Item)[] ? readonly CheckedItem<Item>[] : CheckedItem<S[K]> }
  : unknown;

/** The result type of a schema, or of a function that extracts. */
export type Extracted<S> = S extends undefined
  ? undefined
  : S extends (...args: never[]) => infer Result
    ? Awaited<Result>
    : S extends string
      ? Record<string, unknown>
      : string extends keyof S
        ? Record<string, unknown>
        : { -readonly [K in keyof S]: ExtractedValue<S[K]> };

/** A string matches whole words in any case, and an equal one wins. With `exact`, only an equal one matches. */
export type ElementQuery = { exact?: boolean } & (
  | { role: string; name?: string | RegExp }
  | { text: string | RegExp }
  | { label: string | RegExp }
);

export interface PartOptions {
  /** Reads only the elements that match this selector, and fails when none does. */
  select?: string;
  /** Leaves out the elements that match this selector. */
  omit?: string;
}

export interface MarkdownOptions extends PartOptions {
  /** False writes links and images as their text alone. */
  linkTargets?: boolean;
  /** Only the main article. */
  main?: boolean;
}

export interface TreeOptions {
  maxDepth?: number;
  /** Only what can be acted on. */
  controls?: boolean;
  /** Only nodes whose name or text holds this, in any case, with their ancestors. */
  match?: string;
}

export interface Link {
  backendNodeId: number;
  href: string;
  text?: string;
}

export interface SelectOption {
  value: string;
  text: string;
  selected?: boolean;
}

export interface FormField {
  backendNodeId: number;
  tagName: string;
  name?: string;
  inputType?: string;
  required: boolean;
  disabled: boolean;
  value?: string;
  placeholder?: string;
  options?: SelectOption[];
}

export interface Form {
  backendNodeId: number;
  action?: string;
  method?: string;
  fields: FormField[];
}

export interface InteractiveElement {
  backendNodeId: number;
  tagName: string;
  role: string | null;
  name: string | null;
  type: 'native' | 'aria' | 'contenteditable' | 'listener' | 'focusable' | 'content';
  listeners?: string[];
  disabled?: boolean;
  tabIndex: number;
  id?: string;
  class?: string;
  href?: string;
  inputType?: string;
  value?: string;
  elementName?: string;
  placeholder?: string;
}

export interface NodeDetails {
  backendNodeId: number;
  tagName: string;
  role: string;
  name?: string;
  isInteractive: boolean;
  isDisabled?: boolean;
  value?: string;
  inputType?: string;
  placeholder?: string;
  href?: string;
  id?: string;
  class?: string;
  selector?: string;
  checked?: boolean;
  options?: SelectOption[];
}

export interface MicrodataItem {
  type?: string[];
  id?: string;
  properties: Record<string, (string | MicrodataItem)[]>;
}

export interface StructuredData {
  /** Each block as valid JSON text. */
  jsonLd: string[];
  openGraph: Record<string, string | string[]>;
  twitterCard: Record<string, string | string[]>;
  meta: Record<string, string | string[]>;
  links: Record<string, string | string[]>;
  alternate?: { href: string; hreflang?: string; type?: string; title?: string }[];
  linkHeaders?: { rel: string; href: string }[];
  microdata?: MicrodataItem[];
}
