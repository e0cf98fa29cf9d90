import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfNeeded } from './lib/build.js';
import { ROOT } from './lib/run.js';

// Installing the tools here would not help: npm would then leave a link to a folder that it deletes.
if (process.env.npm_config_global && !existsSync(join(ROOT, 'node_modules'))) {
  console.error(
    'npm cannot build a package while it installs it globally. Run `npm pack git+<URL>` first, ' +
      'and then `npm install --global` with the archive that it names.',
  );
  process.exit(1);
}

buildIfNeeded();
