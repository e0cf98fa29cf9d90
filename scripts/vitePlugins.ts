import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

/** Writes a .gz beside each script and style sheet, which our server and nginx send as it is. */
export function precompress(): Plugin {
  return {
    name: 'precompress',

    writeBundle({ dir = '' }, bundle) {
      for (const name of Object.keys(bundle).filter((each) => /\.(js|css)$/.test(each))) {
        const path = join(dir, name);
        writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
      }
    },
  };
}

const PACKAGE_FOLDER = /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/;
const bundledPackages = new Set<string>();

/**
 * Writes the licenses of the bundled packages. Give it to the workers' builds too: Vite's own
 * `build.license` leaves out what only a worker imports.
 */
export function licenses(): Plugin {
  return {
    name: 'licenses',

    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const folder = PACKAGE_FOLDER.exec(id)?.[0];
        if (folder) bundledPackages.add(folder);
      }
    },

    writeBundle({ dir = '' }) {
      const sections = ['# Licenses', ...[...bundledPackages].map(licenseOf).sort()];
      writeFileSync(join(dir, 'THIRD-PARTY-LICENSES.md'), `${sections.join('\n\n')}\n`);
    },
  };
}

function licenseOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license = 'see below' } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));

  return [`## ${name} - ${version} (${license})`, ...files.map(read)].join('\n\n');
}
