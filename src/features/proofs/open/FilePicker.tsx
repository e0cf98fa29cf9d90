import clsx from 'clsx';
import type { ChangeEvent, ReactNode } from 'react';
import { type ButtonTone, pill } from '../../../ui/Button.tsx';

interface FilePickerProps {
  onPick: (files: File[]) => void;
  /** For a bundle: many files, or a folder. Without it, one file. */
  pick?: 'files' | 'folder';
  /** Whether this is the Proofs view's own input, which automation finds by `data-pick`. */
  marked?: boolean;
  small?: boolean;
  tone?: ButtonTone;
  children: ReactNode;
}

export function FilePicker(props: FilePickerProps): ReactNode {
  const { onPick, pick, marked, small, tone, children } = props;

  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    const files = [...(target.files ?? [])];
    // Otherwise picking the same file again, after mending it, would raise no event.
    target.value = '';
    if (files.length > 0) onPick(files);
  }

  return (
    <label
      className={clsx(
        pill({ small, tone }),
        'relative outline-text outline-offset-2 has-focus-visible:outline-3',
      )}
    >
      {children}
      <input
        type="file"
        className="sr-only"
        data-pick={marked ? pick : undefined}
        multiple={pick !== undefined}
        {...(pick === 'folder' && { webkitdirectory: '' })}
        onChange={take}
      />
    </label>
  );
}
