import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { defineConfig, type Plugin } from 'vite';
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

/** Bundles the command and the SDK. All but the package's `dependencies` goes into lib/. */
export default defineConfig({
  publicDir: false,
  plugins: [sdkTypes()],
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
