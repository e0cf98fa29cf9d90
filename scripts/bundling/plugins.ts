import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

/** Puts a .gz beside each script and style sheet, which our server and nginx send as it is. */
export function precompress(): Plugin {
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
