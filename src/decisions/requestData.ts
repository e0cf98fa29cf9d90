import type { ProofClaim } from '../model/decision.ts';
import { type Fields, fields, isFields, text, texts } from '../protocol/json.ts';

/** A longer title is cut to fit a heading. */
const MAX_TITLE_LENGTH = 200;

export function proofClaimOf(data: Fields): ProofClaim | null {
  const bundle = fields(data.proofBundle);
  const graphId = text(bundle.graphId);
  const graphSha256 = text(bundle.graphSha256);
  if (graphId === undefined || graphSha256 === undefined) return null;

  return { graphId, graphSha256, archiveBase64: text(bundle.archiveBase64) ?? null };
}

/** A bus request's data, less what its card shows whole as a heading, fact, criterion or proof. */
export function dataForExhibits(data: unknown): unknown {
  if (!isFields(data)) return data;

  const entries = Object.entries(data).flatMap(([name, value]): [string, unknown][] => {
    if (name === 'proofBundle' && proofClaimOf(data)) return withoutClaim(fields(value));
    return isShownElsewhere(name, value) ? [] : [[name, value]];
  });

  return Object.fromEntries(entries);
}

function isShownElsewhere(name: string, value: unknown): boolean {
  const whole = text(value);

  if (name === 'acceptanceCriteria') return texts(value).length === [value].flat().length;
  if (name === 'title') return whole !== undefined && whole.length <= MAX_TITLE_LENGTH;

  return (name === 'target' || name === 'commit') && whole !== undefined;
}

function withoutClaim(bundle: Fields): [string, unknown][] {
  const { graphId: _id, graphSha256: _digest, archiveBase64: _archive, ...others } = bundle;
  return Object.keys(others).length > 0 ? [['proofBundle', others]] : [];
}
