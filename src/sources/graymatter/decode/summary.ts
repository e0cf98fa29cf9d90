import {
  clip,
  type Fields,
  fields,
  isFields,
  stringifyJson,
  text,
} from '../../../protocol/json.ts';
import { shortText } from './envelope.ts';

/** A feed line or a timeline step holds this much. The whole text stays in the original. */
const MAX_NOTE_LENGTH = 400;
const MAX_PROOF_LENGTH = 2000;
const MAX_PROOFS = 20;

/** What an event is about: the object of its sentence. */
export function subjectOf(type: string, data: Fields): string | undefined {
  const stream = type.slice(0, type.indexOf('.'));

  switch (stream) {
    case 'presence':
      return undefined;
    case 'audit':
      return quoted(data.title) ?? shortText(data.policy ?? data.state);
    case 'deploy':
      return shortText(data.target);
    case 'git':
      return gitSubject(data);
    case 'crm':
      return crmSubject(data);
    default:
      return quoted(data.title ?? data.query);
  }
}

function quoted(value: unknown): string | undefined {
  const words = shortText(value);
  return words && `“${words}”`;
}

function gitSubject(data: Fields): string | undefined {
  const pullRequest = shortText(data.pullRequest);
  if (pullRequest !== undefined) {
    return `pull request ${/\/(\d+)$/.exec(pullRequest)?.[1] ?? pullRequest}`;
  }

  const parts = [shortText(data.commit), shortText(data.branch)].filter((part) => part);
  return parts.join(' on ') || quoted(data.title);
}

function crmSubject(data: Fields): string | undefined {
  const { leadCount } = data;
  const campaign = shortText(data.campaign);
  if (typeof leadCount !== 'number') return quoted(data.title) ?? campaign;

  const leads = `${leadCount} ${leadCount === 1 ? 'lead' : 'leads'}`;
  return campaign === undefined ? leads : `${leads} for ${campaign}`;
}

/** What the sender had to say: a reason, an error, an instruction or a line of output. */
export function noteOf(data: unknown): string | undefined {
  const { code, decision, reason, message, error, instruction, summary, note } = fields(data);
  const said = isFields(data)
    ? text(message ?? error ?? reason ?? instruction ?? summary ?? note ?? data.text)
    : text(data);

  const label = text(code ?? decision);
  const whole = label && said ? `${label}: ${said}` : (said ?? label);

  return whole && (clip(whole, MAX_NOTE_LENGTH).trim() || undefined);
}

export function proofOf(data: Fields): string[] | undefined {
  const { proof, proofUrl, cmsUrls, crmObjects, pullRequest } = data;
  const link = text(pullRequest)?.startsWith('http') ? pullRequest : undefined;
  if ((proof ?? proofUrl ?? cmsUrls ?? crmObjects ?? link) === undefined) return undefined;

  const offered = [proof, proofUrl, cmsUrls, crmObjects, link]
    .flat()
    .flatMap(
      (item) => (isFields(item) ? (text(item.url) ?? stringifyJson(item)) : text(item)) ?? [],
    )
    .slice(0, MAX_PROOFS)
    .map((item) => clip(item, MAX_PROOF_LENGTH));

  return [...new Set(offered)];
}
