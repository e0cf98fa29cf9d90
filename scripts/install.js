import { installIfNeeded } from './lib/install.js';

installIfNeeded();
