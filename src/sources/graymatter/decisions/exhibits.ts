import type { Exhibit, ProofClaim } from '../../../model/decision.ts';
import { type Fields, fields, isFields, text, texts } from '../../../protocol/json.ts';

/** The parts of a request's data that a card shows in places of their own. */
const SHOWN_APART = ['title', 'target', 'commit', 'reason', 'command', 'instruction'];

/** All of a request's data, so that an approver never vouches for something unseen. */
export function exhibitsOf(data: unknown): Exhibit[] {
  if (!isFields(data)) return data === undefined || data === null ? [] : [json('Data', data)];

  const rest = Object.entries(data).flatMap(([name, value]): [string, unknown][] => {
    if (name === 'proofBundle' && proofClaimOf(data)) return withoutClaim(fields(value));
    if (name === 'acceptanceCriteria' && texts(value).length === [value].flat().length) return [];

    return SHOWN_APART.includes(name) && isShownWhole(name, value) ? [] : [[name, value]];
  });

  return [
    ...plain('command', 'Command', data.command),
    ...plain('text', 'Instruction', data.instruction),
    ...plain('text', 'Reason', data.reason),
    ...(rest.length > 0 ? [json('Other data', Object.fromEntries(rest))] : []),
  ];
}

/** A title is cut to fit a heading. */
function isShownWhole(name: string, value: unknown): boolean {
  const whole = text(value);
  return whole !== undefined && (name !== 'title' || whole.length <= 200);
}

function withoutClaim(bundle: Fields): [string, unknown][] {
  const { graphId: _id, graphSha256: _digest, archiveBase64: _archive, ...others } = bundle;
  return Object.keys(others).length > 0 ? [['proofBundle', others]] : [];
}

export function proofClaimOf(data: Fields): ProofClaim | null {
  const bundle = fields(data.proofBundle);
  const graphId = text(bundle.graphId);
  const graphSha256 = text(bundle.graphSha256);
  if (graphId === undefined || graphSha256 === undefined) return null;

  return { graphId, graphSha256, archiveBase64: text(bundle.archiveBase64) ?? null };
}

function plain(kind: 'command' | 'text', label: string, value: unknown): Exhibit[] {
  const whole = text(value);
  return whole === undefined ? [] : [{ kind, label, text: whole, clipped: false }];
}

export function json(label: string, value: unknown): Exhibit {
  return { kind: 'json', label, text: JSON.stringify(value, null, 2), clipped: false };
}
