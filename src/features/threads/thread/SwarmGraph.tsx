import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { useLocation } from 'wouter';
import type { Note, Participant, Profile, Thread } from '../../../model/thread.ts';
import { nameWithKey, shortKey } from '../../../sources/didactyl/nostr/identifiers.ts';
import { useRows } from '../../../store/rows.ts';
import { plural } from '../../../ui/format.ts';
import { Graph, type GraphEdge, type GraphNode } from '../../../ui/graph/index.ts';
import { Section } from '../../../ui/Section.tsx';
import { StatusOf, toneOf } from '../../../ui/Status.tsx';
import { changeQueryString } from '../../../ui/url.ts';
import { PACED, threadRoute, useAllThreads, useNote, useThread } from '../data.ts';
import { PART_WORDS, partName, stateOfThread } from '../words.ts';

/** The board lists them all. More than this in a picture says nothing more. */
const PARTS_DRAWN = 12;

interface Drawing {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** The note that selecting a node opens. */
  notes: Map<string, string>;
}

/** The request, its threads and their side threads, and in this thread who did what. */
export function SwarmGraph({ thread }: { thread: Thread }): ReactNode {
  const top = useThread(thread.familyId);
  const request = useNote(top?.anchor === 'request' ? top.targetId : null);
  const threads = useDeferredValue(useAllThreads());
  const profiles = useRows('profiles', PACED);
  const [, navigate] = useLocation();

  const { nodes, edges, notes } = useMemo(
    () => draw(thread, request, threads, profiles),
    [thread, request, threads, profiles],
  );

  function open(id: string): void {
    const note = notes.get(id);

    if (note) changeQueryString({ note });
    else if (threads.some((each) => each.id === id)) navigate(threadRoute(id));
  }

  return (
    <Section
      title="Who did what"
      detail={thread.parts.length > PARTS_DRAWN ? `first ${PARTS_DRAWN} parts` : undefined}
    >
      <Graph
        label="Who did what"
        nodes={nodes}
        edges={edges}
        height={Math.min(520, 96 * Math.max(2, thread.parts.length, thread.participants.length))}
        onSelect={({ id }) => open(id)}
      />
    </Section>
  );
}

function draw(
  current: Thread,
  request: Note | undefined,
  all: Thread[],
  profiles: Profile[],
): Drawing {
  const drawing: Drawing = { nodes: [], edges: [], notes: new Map() };
  const { nodes, edges, notes } = drawing;

  const names = new Map(profiles.map(({ id, name }) => [id, name]));
  const nameOf = (key: string): string => nameWithKey(names.get(key) ?? null, key);
  const join = (from: string, to: string, label?: string): void => {
    edges.push({ id: `${from} ${to}`, from, to, label });
  };

  if (request) {
    nodes.push({ id: request.id, title: 'Request', detail: nameOf(request.author), tone: 'frame' });
    notes.set(request.id, request.id);
  }

  for (const thread of all) {
    if (thread.familyId !== current.familyId && thread.targetId !== request?.id) continue;

    const status = <StatusOf look={stateOfThread(thread)} />;
    const tone = thread.id === current.id ? 'frame' : 'frame-alt';

    nodes.push({ id: thread.id, title: thread.title, detail: nameOf(thread.author), status, tone });
    if (thread.anchor === 'side' || thread.anchor === 'request') {
      join(thread.targetId ?? '', thread.id, thread.anchor === 'side' ? 'side' : undefined);
    }
  }

  for (const participant of current.participants) {
    const { author } = participant;
    const title = names.get(author) ?? 'Unnamed';

    nodes.push({
      id: author,
      title,
      detail: shortKey(author),
      status: contributionsOf(participant),
      tone: 'control',
    });
    join(current.id, author);
  }

  for (const part of current.parts.slice(0, PARTS_DRAWN)) {
    // Nodes never move, so a part appears only once there is someone to place it beside.
    const work = part.results[0] ?? part.claims[0];
    if (!work) continue;

    const id = `part:${part.id}`;
    const look = PART_WORDS[part.state];
    const status = <StatusOf look={look} />;
    const detail = part.contested ? 'Contested' : undefined;
    nodes.push({ id, title: partName(part), detail, status, tone: toneOf(look.signal) });

    // Of edges with the same ends the first is drawn, so a result outranks its author's claim.
    for (const { author } of part.results) join(author, id, 'result');
    for (const { author } of part.claims) join(author, id, 'claim');
    notes.set(id, work.noteId);
  }

  return drawing;
}

function contributionsOf({ role, notes, claims, results, syntheses }: Participant): string {
  const deeds = [
    claims > 0 && plural(claims, role === 'lead' ? 'plan' : 'claim'),
    results > 0 && plural(results, 'result'),
    syntheses > 0 && plural(syntheses, 'synthesis', 'syntheses'),
  ];

  return deeds.filter(Boolean).join(', ') || plural(notes, 'note');
}
