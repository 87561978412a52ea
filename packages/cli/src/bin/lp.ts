#!/usr/bin/env node
import { runMain } from '@lp/core/frontend';
import { dispatch } from '../dispatch.js';

await runMain(() => dispatch(process.argv.slice(2)));
