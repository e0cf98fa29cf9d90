import type { ReactNode } from 'react';
import { LIMITS, mebibytes } from '../../../chio/intake/limits.ts';
import { formatCount } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { TrustedKeysSettings } from '../trust/TrustedKeysSettings.tsx';
import { InsecureOrigin } from './InsecureOrigin.tsx';
import { Samples } from './Samples.tsx';
import { Pickers } from './Toolbar.tsx';

export function Welcome(): ReactNode {
  return (
    <div className="flex max-w-view flex-col gap-6">
      <div className="flex flex-col items-start gap-3 rounded-l-3xl border-frame-alt border-l-16 bg-panel p-4 sm:p-6">
        <h2 className="font-display text-frame-alt text-title uppercase">
          Drop a Chio bundle anywhere
        </h2>
        <p className="max-w-prose">
          See whether every task in a swarm had the authority it used, and if not, where and why.
          The bundle is checked in this browser. Nothing is uploaded.
        </p>
        <div className="flex flex-wrap gap-2">
          <Pickers />
        </div>
        <p className="text-muted">
          A folder, its files, or a .zip, .tgz, .tar.gz, .tar or .tar.zst; one bundle or many. Up to{' '}
          {formatCount(LIMITS.files)} files and {mebibytes(LIMITS.totalBytes)}. An audit export or a
          receipt from Swarmdeck can be dropped here too.
        </p>
        <InsecureOrigin />
      </div>

      <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-2">
        <Section title="Try it">
          <Samples />
        </Section>
        <Section title="Trusted keys">
          <TrustedKeysSettings />
        </Section>
      </div>
    </div>
  );
}
