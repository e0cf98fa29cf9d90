import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { build, defineConfig, type Plugin } from 'vite';
import manifest from './package.json' with { type: 'json' };

/** `sdk/index.ts` and the files that it exports from. Their signatures name no other file's types. */
const PUBLIC_SDK_FILES = ['index', 'connect', 'error', 'receipt', 'types'];

function sdkTypes(): Plugin {
  return {
    name: 'sdk-types',
    generateBundle() {
      for (const name of PUBLIC_SDK_FILES) {
        const { outputText } = ts.transpileDeclaration(readFileSync(`sdk/${name}.ts`, 'utf8'), {});
        const source = outputText.replaceAll(".ts';", ".js';");

        this.emitFile({ type: 'asset', fileName: `types/${name}.d.ts`, source });
      }
    },
  };
}

/** Node starts a CommonJS file several milliseconds sooner, and this one runs twice a tool call. */
function observingHook(): Plugin {
  return {
    name: 'observing-hook',
    async closeBundle() {
      await build({
        configFile: false,
        publicDir: false,
        logLevel: 'warn',
        build: {
          ssr: 'cli/hook/observe.ts',
          outDir: 'lib',
          emptyOutDir: false,
          target: 'node20',
          rolldownOptions: { output: { format: 'cjs', entryFileNames: 'swarmdeck-hook.cjs' } },
        },
      });
    },
  };
}

/** Bundles the command and the SDK. All but the package's `dependencies` goes into lib/. */
export default defineConfig({
  publicDir: false,
  plugins: [sdkTypes(), observingHook()],
  // Its default file loads its parts in a way that a bundler cannot follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: true,
    outDir: 'lib',
    target: 'node20',
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      input: { swarmdeck: 'cli/main.ts', agent: 'sdk/index.ts' },
      // One flat folder, so that each chunk finds the page at ../dist/.
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
