// Tools and their results in MCP's terms.
import type { LpError } from '@lp/core';
import { inputSchemaOf, type Tool, type ToolResult } from '@lp/core/tools';
import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/server';

/** Lightpanda's clients look for this at the end of a text that was cut. */
const TRUNCATED = '\n\n[truncated]\n';

export const describeTool = (tool: Tool): McpTool => ({
  name: tool.name,
  description: tool.description,
  inputSchema: inputSchemaOf(tool) as McpTool['inputSchema'],
  // Hosts run a read-only tool unasked, and one that can load a URL would leave a half-filled form.
  annotations: { readOnlyHint: tool.effect === 'read' && !tool.loadsUrl, destructiveHint: tool.effect === 'write' },
});

function structuredOf(data: unknown, tool: Tool | undefined): Record<string, unknown> {
  if (tool?.codeArgument || typeof data !== 'object' || data === null) return { value: data };
  return Array.isArray(data) ? { [tool?.dataName ?? 'items']: data } : { ...data };
}

/** The first text is the result alone, so that a program can parse it. Anything else that lp has to say follows. */
export function toCallResult(result: ToolResult & { tool?: Tool }): CallToolResult {
  const { text, data, images = [], notes, warnings, cut, tool } = result;
  const notices = [...notes, ...warnings.map((warning) => `Warning: ${warning}`)];
  // A list was cut between items and still parses. Any other text says in place that it is not whole.
  if (cut && data !== undefined) notices.push(cut);
  if (!text && !notices.length) notices.push('The result is empty.');
  const shown = cut && data === undefined ? `${text.replace(/\n$/, '')}\n\n[${cut}]${TRUNCATED}` : text;
  const content: CallToolResult['content'] = [{ type: 'text', text: shown }];
  for (const { mimeType, bytes } of images)
    content.push({ type: 'image', mimeType, data: Buffer.from(bytes).toString('base64') });
  if (notices.length) content.push({ type: 'text', text: notices.join('\n') });
  if (data === undefined) return { content, isError: false };
  // Some clients show a model the structured result in place of the text, so it must say as much.
  return {
    content,
    structuredContent: { ...(notices.length && { notices }), ...structuredOf(data, tool) },
    isError: false,
  };
}

export function toErrorResult({
  code,
  message,
  url,
  hint,
}: Pick<LpError, 'code' | 'message' | 'url' | 'hint'>): CallToolResult {
  const text = [`${code}: ${message}`, ...(url ? [`URL: ${url}`] : []), `Hint: ${hint}`].join('\n');
  return {
    content: [{ type: 'text', text }],
    structuredContent: { error: { code, message, url, hint } },
    isError: true,
  };
}
