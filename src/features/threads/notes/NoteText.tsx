import { Fragment, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { parseKey, parseNoteId } from '../../../sources/didactyl/nostr/identifiers.ts';
import { Evidence } from '../../../ui/Evidence.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { threadRoute } from '../data.ts';
import { Person } from '../people/Person.tsx';

const PREVIEW_CHARACTERS = 800;
const PREVIEW_LINES = 14;

/** The one capturing group makes `split` put each address at an odd index. */
const ADDRESS = /(https?:\/\/[\x21-\x7e]*[\w/=#]|nostr:n(?:event|ote|pub|profile|addr)1[a-z0-9]+)/;

/** Plain text with its line breaks. Only web and Nostr addresses become links. */
export function NoteText({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);

  const preview = text.slice(0, PREVIEW_CHARACTERS).split('\n').slice(0, PREVIEW_LINES).join('\n');
  const clipped = !whole && preview.length < text.length;

  // A cut address would lead somewhere else, so a preview links nothing.
  const pieces = clipped ? [`${preview}…`] : text.split(ADDRESS);

  return (
    <div className="wrap-anywhere">
      <p dir="auto" className="whitespace-pre-wrap">
        {pieces.map((piece, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one text never reorder
          <Fragment key={index}>
            {index % 2 === 1 ? <Address address={piece} /> : <Revealed text={piece} />}
          </Fragment>
        ))}
      </p>
      {clipped && (
        <button type="button" className="link max-sm:min-h-11" onClick={() => setWhole(true)}>
          Show all {formatCount(text.length)} characters
        </button>
      )}
    </div>
  );
}

function Address({ address }: { address: string }): ReactNode {
  if (!address.startsWith('nostr:')) return <Evidence text={address} />;

  const key = parseKey(address);
  if (key.ok) return <Person id={key.value} />;

  const note = parseNoteId(address);

  return note.ok ? (
    <Link to={threadRoute(note.value)} className="link">
      {address}
    </Link>
  ) : (
    <a href={address} className="link">
      {address}
    </a>
  );
}
