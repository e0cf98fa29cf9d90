import type { Role } from './agents.ts';

/** A piece of work, with the parts that its holder hands on. */
export interface Plan {
  title: string;
  by: Role;
  parts?: Plan[];
  /** The events that doing it leaves, as type and data. */
  evidence?: [type: string, data: Record<string, unknown>][];
  proof?: string;
  /** It ends in this error. */
  error?: string;
}

const REPO = 'https://git.acme.example/acme/storefront';
const SITE = 'https://shop.acme.example';

export const FEATURES = [
  { title: 'Gift cards at checkout', area: 'checkout', lesson: 'Apply gift cards after tax.' },
  { title: 'Back-in-stock alerts', area: 'catalog', lesson: 'Send one alert a day at most.' },
  { title: 'Faster product search', area: 'search', lesson: 'Rebuild the index off-peak.' },
  { title: 'Split shipments', area: 'orders', lesson: 'Charge shipping once for each order.' },
  { title: 'Passkey sign-in', area: 'accounts', lesson: 'Keep e-mail links as the fallback.' },
  { title: 'Self-service returns', area: 'returns', lesson: 'Refund to the original card.' },
  { title: 'Prices in euros', area: 'pricing', lesson: 'Round once, on the order total.' },
] as const;

export const CAMPAIGNS = [
  { title: 'Winter sale', slug: 'winter-sale', audience: 'returning customers' },
  { title: 'Trade accounts', slug: 'trade-accounts', audience: 'small retailers' },
  { title: 'Refer a friend', slug: 'refer-a-friend', audience: 'frequent buyers' },
  { title: 'Repair service', slug: 'repairs', audience: 'owners out of warranty' },
] as const;

function testPlan(area: string, number: number): Plan {
  const plan: Plan = { title: `Run the ${area} tests`, by: 'sentinel' };
  const proof = `${REPO}/pull/${number}/checks`;
  if (number % 4 !== 0) return { ...plan, proof };

  const error = `2 of 148 ${area} tests timed out waiting for the database.`;
  const check = { pullRequest: `${REPO}/pull/${number}`, reason: error, proof };
  return { ...plan, error, evidence: [['git.check-failed', check]] };
}

export function featurePlan(feature: (typeof FEATURES)[number], number: number): Plan {
  const { title, area, lesson } = feature;
  const pullRequest = `${REPO}/pull/${number}`;
  const tests = testPlan(area, number);

  const build: Plan = {
    title: `Build the ${area} change`,
    by: 'valklaw',
    parts: tests.error ? [tests, { title: `Rerun the ${area} tests`, by: 'sentinel' }] : [tests],
    evidence: [['git.pr-opened', { pullRequest, proof: pullRequest }]],
    proof: pullRequest,
  };

  const document: Plan = {
    title: `Update the ${area} guide`,
    by: 'scribe',
    evidence: [['memory.write', { type: 'decision', text: lesson }]],
    proof: `${REPO}/blob/main/docs/${area}.md`,
  };

  return {
    title,
    by: 'codex',
    parts: [build, document],
    evidence: [
      ['git.reviewed', { pullRequest, decision: 'approved', reason: 'Required checks are green.' }],
      ['git.merged', { pullRequest, proof: pullRequest }],
    ],
    proof: pullRequest,
  };
}

export function campaignPlan(campaign: (typeof CAMPAIGNS)[number], leadCount: number): Plan {
  const { title, slug, audience } = campaign;
  const page = `${SITE}/offers/${slug}`;
  const research: Plan = {
    title: `Research ${audience}`,
    by: 'scout',
    evidence: [['memory.query', { query: `What have we learned about ${audience}?` }]],
  };
  const copy: Plan = {
    title: `Write the ${title.toLowerCase()} page`,
    by: 'scribe',
    evidence: [['cms.article-drafted', { campaign: title, proof: `${page}?draft` }]],
  };

  return {
    title: `${title} campaign`,
    by: 'valor',
    parts: [research, copy],
    evidence: [
      ['cms.page-published', { campaign: title, cmsUrls: [page], proof: page }],
      ['crm.lead-created', { campaign: title, leadCount, proof: `SwarmCrmAction:${slug}` }],
    ],
    proof: page,
  };
}
