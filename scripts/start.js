import { buildIfNeeded } from './lib/build.js';
import { installIfNeeded } from './lib/install.js';

installIfNeeded();
buildIfNeeded();

// npm moves to the project's root, but paths in the arguments are meant from where the user is.
process.chdir(process.env.INIT_CWD ?? '.');

// In this process, so that signals and the exit status need no passing on.
await import(new URL('../lib/swarmdeck.js', import.meta.url).href);
