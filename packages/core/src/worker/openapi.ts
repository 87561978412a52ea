import { VERSION } from '@lp/base/version';
import * as z from 'zod';
import { errorBody, fetchRequest, fetchRow } from './schema.js';

function jsonSchema(schema: z.ZodType) {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

const ref = (name: string) => ({ schema: { $ref: `#/components/schemas/${name}` } });
const answer = (description: string, name: string) => ({ description, content: { 'application/json': ref(name) } });

export function openApi(needsToken: boolean) {
  const request = jsonSchema(fetchRequest);
  const { urls: _urls, ...fields } = request.properties ?? {};
  const responses = {
    200: {
      description: 'The page was loaded, whatever its own status. With `urls`, each row has its own `error`.',
      content: { 'application/json': ref('Row'), 'application/x-ndjson': ref('Row') },
    },
    400: answer('The request is not valid.', 'Failure'),
    401: answer('The token is missing or wrong.', 'Failure'),
    403: answer('A guard refused the page.', 'Row'),
    413: answer('The request is too large.', 'Failure'),
    429: answer('The queue is full. See Retry-After.', 'Failure'),
    500: answer('lp failed.', 'Row'),
    502: answer('The page could not be loaded.', 'Row'),
    503: answer('The server is shutting down.', 'Failure'),
    504: answer('The page took too long.', 'Row'),
  };
  const parameters = Object.entries(fields).map(([name, schema]) => ({
    name,
    in: 'query',
    required: name === 'url',
    schema: name === 'extract' ? { type: 'string', description: 'An extract schema, as JSON text.' } : schema,
  }));
  return {
    openapi: '3.1.0',
    info: { title: 'lp', version: VERSION, description: 'Loads web pages and answers with Markdown, HTML or data.' },
    security: needsToken ? [{ bearer: [] }] : [],
    paths: {
      '/fetch': {
        get: { operationId: 'fetchByQuery', summary: 'Read a page', parameters, responses },
        post: {
          operationId: 'fetch',
          summary: 'Read one page or several',
          requestBody: { required: true, ...answer('What to read.', 'FetchRequest') },
          responses,
        },
      },
      '/health': {
        get: {
          operationId: 'health',
          summary: 'Whether pages are accepted',
          security: [],
          responses: { 200: { description: 'They are.' }, 503: responses[503] },
        },
      },
      '/metrics': {
        get: {
          operationId: 'metrics',
          summary: 'Counters for Prometheus',
          responses: { 200: { description: "Prometheus's text format." } },
        },
      },
    },
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      schemas: {
        FetchRequest: request,
        Row: jsonSchema(fetchRow),
        Failure: jsonSchema(z.object({ error: errorBody })),
      },
    },
  };
}
