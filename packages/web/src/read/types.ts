// What the readers take and give.

export interface ExtractField {
  selector?: string;
  attr?: string;
  fields?: ExtractSchema;
  /** The most matches to take, in a list. */
  limit?: number;
  /** Leaves `href` and `src` as written. */
  raw?: boolean;
  /** Makes no match a failure. */
  required?: boolean;
}

export type ExtractSpec = string | ExtractField | readonly (string | ExtractField)[];

export interface ExtractSchema {
  readonly [name: string]: ExtractSpec;
}

type ExtractedItem<S> = S extends { fields: infer F }
  ? Extracted<F>
  : S extends { attr: string }
    ? string | null
    : string;

type ExtractedValue<S> = S extends readonly (infer Item)[]
  ? ExtractedItem<Item>[]
  : S extends { required: true }
    ? NonNullable<ExtractedItem<S>>
    : ExtractedItem<S> | null;

/** The result type of a schema. */
export type Extracted<S> = S extends string
  ? Record<string, unknown>
  : string extends keyof S
    ? Record<string, unknown>
    : { -readonly [K in keyof S]: ExtractedValue<S[K]> };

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
