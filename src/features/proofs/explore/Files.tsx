import { type ReactNode, useMemo, useState } from 'react';
import type { BundleFiles } from '../../../chio/envelope/layout.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { download } from '../../../ui/download.ts';
import { Facts } from '../../../ui/Facts.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { formatBytes } from '../../../ui/format.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Caution, Empty } from '../../../ui/states.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { Verbatim } from '../../../ui/Verbatim.tsx';
import { Table } from '../Table.tsx';
import { Sentence } from '../verdict/Banner.tsx';
import { faultFacts } from '../verdict/Fault.tsx';
import type { Result } from '../workbench.ts';
import { FileLink } from './FileLink.tsx';

const MAX_SHOWN_BYTES = 200_000;

export function FileList({ files, result }: { files: BundleFiles; result: Result }): ReactNode {
  const [search, setSearch] = useState('');
  const paths = useMemo(() => [...files.keys()].sort(), [files]);
  const matches = paths.filter((path) => path.toLowerCase().includes(search.trim().toLowerCase()));

  return (
    <>
      <TextField
        type="search"
        label="Find a file"
        hint="Files that the evidence graph does not list play no part in the verdict."
        className="mb-2 max-w-xl"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {matches.length === 0 ? (
        <Empty>No file has that in its name.</Empty>
      ) : (
        <Table
          label="Files"
          rows={matches}
          columns={[
            { title: 'File', cell: (path) => <FileLink path={path} result={result} /> },
            { title: 'Size', cell: (path) => formatBytes(files.get(path)?.length ?? 0) },
          ]}
        />
      )}
    </>
  );
}

/** The file that the URL names, as it is written: reformatting could hide what is wrong with it. */
export function OpenFile({ files, result }: { files: BundleFiles; result: Result }): ReactNode {
  const path = useQueryString().get('file') ?? '';
  const bytes = files.get(path);
  if (!bytes) return null;

  const close = (): void => changeQueryString({ file: null }, { replace: true });
  const { verdict } = result;
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  return (
    <Dialog wide title="File" onClose={close}>
      <div className="mb-2 flex flex-wrap items-center gap-2">
        <Isolated className="wrap-anywhere min-w-0 flex-1 font-mono" text={path} />
        <Button small onClick={close}>
          Close
        </Button>
        <Button small onClick={() => download(path, new Blob([bytes]))}>
          Save
        </Button>
      </div>

      {verdict.verdict === 'rejected' && verdict.refusal.artifact === path && (
        <Bracket tone="bad" className="mb-2">
          <Sentence text={verdict.refusal.sentence} />
          <Facts facts={faultFacts(verdict.refusal)} />
        </Bracket>
      )}

      {bytes.length > MAX_SHOWN_BYTES && (
        <Caution>
          This is the first {formatBytes(MAX_SHOWN_BYTES)} of {formatBytes(bytes.length)}. Save the
          file to read it all.
        </Caution>
      )}
      <Verbatim text={decoder.decode(bytes.subarray(0, MAX_SHOWN_BYTES))} />
    </Dialog>
  );
}
