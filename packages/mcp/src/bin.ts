#!/usr/bin/env node
import { VERSION } from '@lp/core/base';
import { runCommand, runMain } from '@lp/core/frontend';
import { Command } from 'commander';
import { define } from './command.js';

await runMain(async () => {
  const command = new Command('lp-mcp').description('Serve the browser tools over MCP').version(VERSION);
  define(command);
  const args = process.argv.slice(2);
  // A config that was written for `lightpanda mcp` keeps its arguments.
  await runCommand(command, args[0] === 'mcp' ? args.slice(1) : args);
});
