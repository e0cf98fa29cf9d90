import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { licenses, precompress } from './scripts/vitePlugins.ts';

export default defineConfig({
  // Relative, so that one build works under any path: the page's <base> decides where.
  base: './',
  plugins: [react(), tailwindcss(), licenses(), precompress()],
  // The router's shim is for React 17.
  resolve: { alias: { 'use-sync-external-store/shim/index.js': 'react' } },
  worker: { format: 'es', plugins: () => [licenses()] },
  build: {
    // The oldest browsers that have all that the page uses: see docs/reference/page.md.
    target: ['chrome120', 'firefox128', 'safari17.4', 'ios17.4'],
    // The security policy allows no data: fonts or scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    cssCodeSplit: false,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      onLog(level, log, report) {
        // Some libraries carry directives for React's compiler, which mean nothing in a bundle.
        if (log.code !== 'MODULE_LEVEL_DIRECTIVE') report(level, log);
      },
    },
  },
});
