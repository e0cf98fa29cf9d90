import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';
import { isInFirstView } from './chunks.ts';

/**
 * Puts a .gz beside each script and style sheet, which our server and nginx send as it is. Zopfli's
 * gzip is about 3% smaller than zlib's, and too slow for more than the first view.
 */
export function precompress(): Plugin {
  return {
    name: 'precompress',

    async writeBundle({ dir = '' }, bundle) {
      // It adds error handlers to the process, which the dev server should be spared.
      const zopfli = await import('@gfx/zopfli');

      for (const [name, output] of Object.entries(bundle)) {
        if (!/\.(js|css)$/.test(name)) continue;

        const path = join(dir, name);
        const compressed = isInFirstView(output)
          ? await zopfli.gzipAsync(readFileSync(path), { numiterations: 1 })
          : gzipSync(readFileSync(path), { level: 9 });

        writeFileSync(`${path}.gz`, compressed);
      }
    },
  };
}

/**
 * Vite builds each worker by itself, with its own copy of all that it shares with the page. This
 * makes a `?worker&url` import an entry of the page's build instead, so shared code comes once.
 */
export function workerAsEntry(): Plugin {
  const SUFFIX = '?worker&url';
  const PREFIX = '\0worker-entry:';

  return {
    name: 'worker-as-entry',
    apply: 'build',
    enforce: 'pre',

    resolveId(source, importer = '') {
      if (!source.endsWith(SUFFIX)) return null;
      return PREFIX + join(dirname(importer), source.slice(0, -SUFFIX.length));
    },

    load(id) {
      if (!id.startsWith(PREFIX)) return null;

      const chunk = this.emitFile({ type: 'chunk', id: id.slice(PREFIX.length) });
      return `export default import.meta.ROLLUP_FILE_URL_${chunk};`;
    },
  };
}

/**
 * A library's file is bundled whole, with all that anyone uses of it. The sources need only SHA-256,
 * so they get their own copy of the hash library, without what Chio's curve needs.
 */
export function hashesForSources(): Plugin {
  const COPY = '?for-sources';

  return {
    name: 'hashes-for-sources',
    apply: 'build',
    enforce: 'pre',

    async resolveId(source, importer = '') {
      const entersCopy = source.startsWith('@noble/hashes/') && importer.includes('/src/sources/');
      if (!entersCopy && !importer.endsWith(COPY)) return null;

      const resolved = await this.resolve(source, importer.replace(COPY, ''));
      return resolved && { ...resolved, id: resolved.id + COPY };
    },
  };
}

/** Vite wraps each dynamic import in its preloader, even where it has been told to preload nothing. */
export function withoutPreloader(): Plugin {
  return {
    name: 'without-preloader',
    apply: 'build',

    transform: {
      filter: { id: /vite.preload-helper/ },
      handler: () => 'export const __vitePreload = (load) => load();',
    },
  };
}
