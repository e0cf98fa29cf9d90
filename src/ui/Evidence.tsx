import type { ReactNode } from 'react';
import { Revealed } from './Verbatim.tsx';

const WEB_ADDRESS = /^https?:\/\/[\x21-\x7e]+$/i;

/** Text from an agent that may be an address. Only a plain http(s) one becomes a link. */
export function Evidence({ text, label }: { text: string; label?: ReactNode }): ReactNode {
  if (!WEB_ADDRESS.test(text)) {
    return <bdi className="wrap-anywhere">{label ?? <Revealed text={text} />}</bdi>;
  }

  return (
    <a href={text} target="_blank" rel="noreferrer" className="link wrap-anywhere">
      {label ?? text}
    </a>
  );
}
