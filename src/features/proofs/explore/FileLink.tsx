import type { ReactNode } from 'react';
import { changeQueryString } from '../../../ui/url.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import type { Result } from '../workbench.ts';

interface FileLinkProps {
  path: string;
  result: Result;
  /** Default: the path. */
  label?: string;
}

/** Opens one of the bundle's files. A path that the bundle lacks is plain text. */
export function FileLink({ path, result: { bundle }, label = path }: FileLinkProps): ReactNode {
  const text = <Revealed text={label} />;
  if (!('files' in bundle) || !bundle.files.has(path))
    return <span className="wrap-anywhere font-mono">{text}</span>;

  return (
    <button
      type="button"
      className="link wrap-anywhere text-left font-mono"
      onClick={() => changeQueryString({ file: path }, { replace: true })}
    >
      {text}
    </button>
  );
}
