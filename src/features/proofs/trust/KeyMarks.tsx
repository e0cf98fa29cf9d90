import type { ReactNode } from 'react';
import { isTestKey, type KeyRole } from '../../../chio/keys.ts';
import { Caution } from '../../../ui/states.tsx';
import { Tag } from '../../../ui/Tag.tsx';

export const ROLE_NAMES: Record<KeyRole, string> = {
  root: 'Root',
  witness: 'Witness',
  bundle: 'Bundle signer',
};

export const ROLE_POWERS: Record<KeyRole, string> = {
  root: 'A root key signs a bundle’s passport.',
  witness: 'A witness key may sign any part of a swarm.',
  bundle: 'A bundle signer’s key signs the manifest of an export.',
};

/** Enough to tell two values apart at a glance. Never enough to trust one by. */
export function abridged(hex: string): string {
  return hex.length > 16 ? `${hex.slice(0, 8)}…${hex.slice(-6)}` : hex;
}

export function TestKeyTag({ publicKey }: { publicKey: string }): ReactNode {
  if (!isTestKey(publicKey)) return null;
  return <Tag title="Its secret is published, so anyone can sign with it">test key</Tag>;
}

export function TestKeyWarning({ publicKey }: { publicKey: string }): ReactNode {
  if (!isTestKey(publicKey)) return null;
  return <Caution>Published test key: anyone can sign with it.</Caution>;
}

/** In groups of eight, to be compared by eye or read aloud. It still copies as one word. */
export function WholeKey({ publicKey }: { publicKey: string }): ReactNode {
  return (
    <code className="block select-all font-mono">
      {Array.from(publicKey.matchAll(/.{1,32}/g), (half) => (
        <span key={half.index} className="inline-block">
          {Array.from(half[0].matchAll(/.{1,8}/g), (group) => (
            <span key={group.index} className="mr-1.5 inline-block">
              {group[0]}
            </span>
          ))}
        </span>
      ))}
    </code>
  );
}
