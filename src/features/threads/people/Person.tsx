import type { ReactNode } from 'react';
import { keyOf } from '../../../model/item.ts';
import { npub, shortKey } from '../../../sources/didactyl/nostr/identifiers.ts';
import { useRow } from '../../../store/rows.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Tag } from '../../../ui/Tag.tsx';
import { useThreadSettings } from '../data.ts';

/** Anyone can use any name, so the key is shown too, and badges depend only on the key. */
export function Person({ id }: { id: string }): ReactNode {
  const name = useRow('profiles', keyOf('didactyl', id))?.name;
  const { admins, queens, viewer } = useThreadSettings();

  return (
    <span className="inline-flex max-w-full flex-wrap items-baseline gap-x-1.5 align-baseline">
      {name && <Isolated className="wrap-anywhere min-w-0 font-bold text-text" text={name} />}
      <span title={npub(id)} className="whitespace-nowrap font-mono text-muted">
        {shortKey(id)}
      </span>
      {admins.includes(id) && <Tag tone="frame">Admin</Tag>}
      {queens.includes(id) && <Tag tone="frame-alt">Queen</Tag>}
      {viewer === id && <Tag tone="control">You</Tag>}
    </span>
  );
}
