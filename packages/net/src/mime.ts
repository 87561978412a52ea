export interface MimeType {
  /** Such as `text/html`, in lower case. Empty when the header is missing or invalid. */
  essence: string;
  charset: string | undefined;
}

/** Reads Content-Type. When the header was sent twice, the last valid type counts. */
export function parseMimeType(header: string | undefined): MimeType {
  let found: MimeType = { essence: '', charset: undefined };
  for (const value of header?.match(/(?:"[^"]*"|[^,])+/g) ?? []) {
    const essence = /^\s*([\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+)\s*(?:[;( ]|$)/.exec(value)?.[1]?.toLowerCase();
    if (!essence || essence === '*/*') continue;
    const [, quoted, plain] = /;\s*charset=\s*(?:"([^"]*)|([^;\s]+))/i.exec(value) ?? [];
    found = { essence, charset: quoted ?? plain ?? (essence === found.essence ? found.charset : undefined) };
  }
  return found;
}

export const isJavaScriptType = (essence: string): boolean =>
  /^(application\/(x-)?(ecma|java)script|text\/((x-)?(ecma|java)script|javascript1\.[0-5]|jscript|livescript))$/.test(
    essence,
  );

export const isJsonType = (essence: string): boolean => /^(application|text)\/json$|\+json$/.test(essence);

export const isXmlType = (essence: string): boolean => /^(application|text)\/xml$|\+xml$/.test(essence);

/** The type of a file by the end of its name. The table is large, so it loads when first needed. */
export const typeOfFile = async (name: string): Promise<string | undefined> =>
  (await import('mime')).default.getType(name.includes('.') ? name : '') ?? undefined;
