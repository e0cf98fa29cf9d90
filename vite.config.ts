import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** Puts a .gz beside each script and style sheet, which our server and nginx send as it is. */
function precompress(): Plugin {
  return {
    name: 'precompress',

    writeBundle({ dir = '' }, bundle) {
      for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
        const path = join(dir, name);
        writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
      }
    },
  };
}

export default defineConfig({
  // Relative, so that one build works under any path: the page's <base> decides where.
  base: './',
  plugins: [react(), tailwindcss(), precompress()],
  worker: { format: 'es' },
  build: {
    target: 'es2023',
    // The security policy allows no data: fonts or scripts.
    assetsInlineLimit: 0,
    // The bundle carries other people's code, and so must carry their notices.
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    modulePreload: { polyfill: false },
    rolldownOptions: {
      onLog(level, log, report) {
        // Some libraries carry directives for React's compiler, which mean nothing in a bundle.
        if (log.code !== 'MODULE_LEVEL_DIRECTIVE') report(level, log);
      },
    },
  },
});
