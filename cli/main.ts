#!/usr/bin/env node
import { UserError } from '../server/userError.ts';
import { SUBCOMMANDS } from './subcommands.ts';

const args = process.argv.slice(2);
const subcommand = SUBCOMMANDS.get(args[0] ?? '');

try {
  process.exitCode = await (subcommand?.run(args.slice(1)) ??
    (await import('./serve.ts')).runServe(args));
} catch (error) {
  if (!(error instanceof UserError)) throw error;

  if (error.message) console.error(error.message);
  process.exitCode = error.exitCode;
}
