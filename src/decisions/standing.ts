import * as v from 'valibot';
import type { Decision, Standing } from '../model/decision.ts';

/* What a standing approval may cover. Paths are real paths with forward slashes. */

export const STANDING_LASTS_MS = 8 * 3_600_000;

export const standingSchema = v.variant('scope', [
  v.object({ scope: v.literal('call') }),
  v.object({ scope: v.literal('folder'), folder: v.string() }),
]);

/** An entry of `GET v1/standing-approvals`. */
const standingApprovalSchema = v.object({
  /** The id of the request with which it was granted. */
  id: v.string(),
  covers: standingSchema,
  /** That request's title. */
  title: v.string(),
  session: v.string(),
  token: v.string(),
  grantedBy: v.string(),
  grantedAt: v.number(),
  expiresAt: v.number(),
  uses: v.number(),
});

export const standingListSchema = v.object({ items: v.array(standingApprovalSchema) });

export type StandingApproval = v.InferOutput<typeof standingApprovalSchema>;

/** Dot-files and dot-folders hold settings and hooks that run code, so a folder leaves them out. */
export function folderCovers(folder: string, files: readonly string[]): boolean {
  return files.length > 0 && files.every((file) => isPlainlyBeneath(folder, file));
}

/** The nearest folder that holds all of these files, and the working folder if that does too. */
export function foldersToOffer(files: readonly string[], workingFolder: string): string[] {
  const nearest = commonFolder(files);
  if (folderCovers(workingFolder, files)) return [...new Set([nearest, workingFolder])];

  return folderCovers(nearest, files) && !nearest.includes('/.') ? [nearest] : [];
}

export function describeStanding(standing: Standing): string {
  return standing.scope === 'call' ? 'this exact call' : `edits under ${standing.folder}`;
}

/** A request can become production after it was asked, when the guardrails change. */
export function isOffered(decision: Decision, chosen: Standing): boolean {
  const { standingOffers = [], productionTarget } = decision;
  if (productionTarget !== null) return false;

  return standingOffers.some((offer) => describeStanding(offer) === describeStanding(chosen));
}

/** The root of a disk is never such a folder. */
function isPlainlyBeneath(folder: string, file: string): boolean {
  if (!/^(?:[A-Z]:)?\/[^/]/.test(folder) || !file.startsWith(`${folder}/`)) return false;
  return !file.slice(folder.length).includes('/.');
}

function commonFolder(files: readonly string[]): string {
  const [first = [], ...others] = files.map((file) => file.split('/').slice(0, -1));
  const differsAt = first.findIndex((name, depth) => others.some((other) => other[depth] !== name));

  return (differsAt === -1 ? first : first.slice(0, differsAt)).join('/');
}
