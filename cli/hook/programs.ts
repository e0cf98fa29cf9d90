import { fileURLToPath } from 'node:url';

/** The same from cli/hook/ and from a chunk in lib/. */
const LIB = new URL(import.meta.url.endsWith('.ts') ? '../../lib/' : './', import.meta.url);

export const COMMAND_FILE = fileURLToPath(new URL('swarmdeck.js', LIB));
export const OBSERVER_FILE = fileURLToPath(new URL('swarmdeck-hook.cjs', LIB));
