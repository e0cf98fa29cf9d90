import { clsx } from 'clsx';
import { type ReactElement, useState } from 'react';
import { TEXT_COLOUR } from '../tone.ts';
import { FoldButton } from './FoldButton.tsx';
import { MAX_MOUNTED_NODES as PAGE_SIZE } from './folds.ts';
import type { Branch } from './forest.ts';
import { NodeCard } from './NodeCard.tsx';
import { Tool } from './Tool.tsx';
import type { GraphEdge, GraphProps } from './types.ts';
import { isSelected, type Outline } from './useOutline.ts';

/** Deeper rows would leave no room for their text on a phone, so they name their parent. */
const MAX_INDENT = 5;

type ListProps = GraphProps & { outline: Outline };

/** The graph as an indented list. It comes in pages, which screen readers can read to the end. */
export function GraphList(props: ListProps): ReactElement {
  const { shown, selectedId } = props.outline;
  const [turned, turnTo] = useState({ selectedId, page: pageOfSelection(props.outline) });
  if (turned.selectedId !== selectedId)
    turnTo({ selectedId, page: pageOfSelection(props.outline) });

  const pages = Math.ceil(shown.length / PAGE_SIZE);
  const page = Math.max(0, Math.min(turned.page, pages - 1));
  const turn = (by: number): void => turnTo({ selectedId, page: (page + by + pages) % pages });

  return (
    <>
      {pages > 1 && (
        <div className="mb-2 flex items-center gap-2">
          <Tool onClick={() => turn(-1)}>Previous</Tool>
          <Tool onClick={() => turn(1)}>Next</Tool>
          <span role="status">{`Page ${page + 1} of ${pages}`}</span>
        </div>
      )}

      <ul className="flex max-w-3xl flex-col gap-1">
        {shown.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((branch) => (
          <Row key={branch.node.id} branch={branch} {...props} />
        ))}
      </ul>
    </>
  );
}

function pageOfSelection({ shown, selectedId }: Outline): number {
  return Math.floor(shown.findIndex(({ node }) => node.id === selectedId) / PAGE_SIZE);
}

function Row({ branch, ...list }: ListProps & { branch: Branch }): ReactElement {
  const { node, depth, descendants, incoming } = branch;
  const { outline, selection, onSelect, selectableEdges } = list;

  // The indent already shows a plain edge from the parent.
  const told = incoming.filter(
    (edge) =>
      selectableEdges || edge.label || edge.from !== branch.parent?.node.id || depth > MAX_INDENT,
  );

  return (
    <li className="relative" style={{ marginLeft: `${Math.min(depth, MAX_INDENT)}rem` }}>
      {branch.parent && <span className="sr-only">Under {branch.parent.node.title}: </span>}

      {told.map((edge) => (
        <EdgeLine key={edge.id} edge={edge} {...list} />
      ))}

      <div className="flex items-center gap-1">
        <NodeCard
          node={node}
          selected={isSelected(selection, 'node', node.id)}
          clipped={false}
          onSelect={onSelect}
        />
        {descendants > 0 && (
          <FoldButton
            title={node.title}
            descendants={descendants}
            open={outline.folds.get(node.id) === true}
            onClick={() => outline.toggle(node.id)}
            className="h-11 min-w-11 shrink-0"
          />
        )}
      </div>
    </li>
  );
}

function EdgeLine({ edge, ...list }: ListProps & { edge: GraphEdge }): ReactElement {
  const { outline, selection, onSelect, selectableEdges } = list;
  const titleOf = (id: string): string | undefined => outline.forest.branches.get(id)?.node.title;

  const text = `From ${titleOf(edge.from)}${edge.label ? `: ${edge.label}` : ''}`;
  const look = clsx('ml-5 block wrap-anywhere', TEXT_COLOUR[edge.tone ?? 'muted']);

  if (!selectableEdges) return <span className={look}>{text}</span>;

  return (
    <button
      type="button"
      aria-pressed={isSelected(selection, 'edge', edge.id)}
      onClick={() => onSelect?.({ kind: 'edge', id: edge.id })}
      className={clsx(
        look,
        'min-h-11 cursor-pointer text-left underline aria-pressed:font-bold aria-pressed:text-text sm:min-h-7',
      )}
    >
      {text}
      <span className="sr-only">, to {titleOf(edge.to)}</span>
    </button>
  );
}
