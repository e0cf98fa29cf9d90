import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

/** Bundles the command. All but the package's `dependencies` goes into lib/. */
export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: 'cli/main.ts',
    outDir: 'lib',
    target: 'node20',
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      // One flat folder, so that each chunk finds the page at ../dist/.
      output: { entryFileNames: 'swarmdeck.js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
