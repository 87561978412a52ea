export { Secrets, type SecretsOptions, type Variables } from '@lp/base/secrets/index';
export { type ToolCallOptions, ToolContext, type ToolContextOptions, type ToolStep } from './context.js';
export { tools } from './registry.js';
export { inputSchemaOf, type JsonSchema } from './schema.js';
export {
  type Caller,
  defineTool,
  type ScriptLine,
  type StepForms,
  type Tool,
  type ToolCall,
  type ToolOutput,
  type ToolResult,
} from './tool.js';
