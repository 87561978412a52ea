// What in a document's markup can run.

const JAVASCRIPT_TYPE =
  /^(?:(?:application|text)\/(?:x-)?(?:ecma|java)script|text\/(?:javascript1\.[0-5]|jscript|livescript))$/;

/** How Chromium runs a `script` element with these attributes. Undefined for data blocks and `nomodule` fallbacks. */
export function scriptKind(attribs: Record<string, string | undefined>): 'classic' | 'module' | undefined {
  const written = attribs.type ?? (attribs.language ? `text/${attribs.language}` : '');
  const type = written.trim().toLowerCase();
  if (type === 'module') return 'module';
  return (written === '' || JAVASCRIPT_TYPE.test(type)) && attribs.nomodule === undefined ? 'classic' : undefined;
}

export function isJavaScriptUrl(url: string): boolean {
  // The URL parser drops leading controls and spaces, and tabs and line ends anywhere.
  let at = 0;
  while (url.charCodeAt(at) <= 0x20) at++;
  return (url.charCodeAt(at) | 0x20) === 0x6a && /^javascript:/i.test(url.slice(at).replace(/[\t\n\r]/g, ''));
}

/**
 * Whether the attribute is an event handler or a frame's `javascript:` URL. That of a link or form does not count:
 * many plain pages have one to go back or print, and the static engine moves the page up when it is used.
 */
export function holdsCode(name: string, value: string): boolean {
  if (name.startsWith('on')) return /^on[a-z]{3,}$/.test(name) && value.trim() !== '';
  return name === 'src' && isJavaScriptUrl(value);
}
