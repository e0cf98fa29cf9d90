import * as v from 'valibot';
import type { Guardrails } from '../model/config.ts';
import type { Check } from '../model/decision.ts';
import { PRODUCTION_ACTIONS, PRODUCTION_ENVIRONMENTS } from '../protocol/guarded.ts';
import { word } from '../protocol/json.ts';
import { actorSchema, isHuman } from './actor.ts';

const text = v.optional(v.string());

/** What the guardrails read of a deploy or a command. */
export const termsSchema = v.object({
  deploymentTarget: text,
  environment: text,
  capability: text,
  host: text,
  productionAllowed: v.optional(v.boolean()),
});

/** A deploy or a command, from wherever it came. */
export const proposalSchema = v.object({
  isDeploy: v.boolean(),
  action: text,
  terms: termsSchema,
  source: v.optional(actorSchema),
  target: v.optional(actorSchema),
});

export type ProposalTerms = v.InferOutput<typeof termsSchema>;
export type Proposal = v.InferOutput<typeof proposalSchema>;

/** Whether a command's action is a deploy by another name: `deploy`, `deploy.loki`. */
export function namesDeploy(action: string | undefined): boolean {
  return /(?:^|[^a-z])deploy(?:$|[^a-z])/i.test(action ?? '');
}

/** Production by its own account, whatever the settings. */
export function namesProduction(action: string | undefined, terms: ProposalTerms): boolean {
  return (
    environmentsOf(terms).some((name) => PRODUCTION_ENVIRONMENTS.has(name)) ||
    [action, terms.capability].some((name) => PRODUCTION_ACTIONS.has(word(name) ?? ''))
  );
}

/** Production unless every environment that it names is known not to be. A deploy must name one. */
export function isProduction(
  { isDeploy, action, terms }: Proposal,
  guardrails: Guardrails,
): boolean {
  const named = environmentsOf(terms);

  return (
    namesProduction(action, terms) ||
    (isDeploy && named.length === 0) ||
    named.some((name) => !isNonProduction(name, guardrails))
  );
}

export function isNonProduction(environment: string, { nonProduction }: Guardrails): boolean {
  return !PRODUCTION_ENVIRONMENTS.has(environment) && includes(nonProduction, environment);
}

export function violatesPolicy(proposal: Proposal, guardrails: Guardrails): boolean {
  return (
    allowsItself(proposal) ||
    (isProduction(proposal, guardrails) && barredAgent(proposal, guardrails) !== undefined)
  );
}

/** The name that a person types to let production go ahead. */
export function productionTargetOf({ terms }: Proposal): string {
  return terms.host?.trim() || (environmentsOf(terms)[0] ?? 'production');
}

/** Each binding guardrail that applies, worded as what was found. */
export function guardrailChecks(proposal: Proposal, guardrails: Guardrails): Check[] {
  const checks = [
    allowsItself(proposal)
      ? failed('The sender set productionAllowed, which only a person may do.')
      : passed('No agent has granted itself production.'),
  ];

  if (isProduction(proposal, guardrails)) {
    const barred = barredAgent(proposal, guardrails);

    checks.push(
      barred === undefined
        ? passed('No agent named here is barred from production.')
        : failed(`${barred} may never act on production.`),
    );
  } else {
    checks.push(passed('It does not name production.'));
  }

  return [...checks, ...hostChecks(proposal, guardrails)];
}

export function passed(label: string): Check {
  return { label, result: 'pass', binding: true };
}

export function failed(label: string): Check {
  return { label, result: 'fail', binding: true };
}

export function firstBroken(checks: Check[]): Check | undefined {
  return checks.find((check) => check.binding && check.result === 'fail');
}

function hostChecks(proposal: Proposal, guardrails: Guardrails): Check[] {
  const { host } = proposal.terms;
  if (host === undefined && !proposal.isDeploy) return [];

  return Object.entries(guardrails.allowedTargets)
    .filter(([agent]) => includes(agentNames(proposal), agent))
    .map(([agent, allowed]): Check => {
      const limit = `${agent} may deploy only to ${allowed.join(', ') || 'no host'}`;

      if (host === undefined) {
        return { label: `No host is named, and ${limit}.`, result: 'unknown', binding: true };
      }

      return allowed.some((candidate) => hostName(candidate) === hostName(host))
        ? passed(`${host} is an allowed target for ${agent}.`)
        : failed(`${host} is not an allowed target: ${limit}.`);
    });
}

/** A host may come with a scheme, a port or a path. Anything odder is compared whole. */
function hostName(address: string): string {
  const whole = address.trim().toLowerCase();
  return /^(?:https?:\/\/)?([a-z\d.-]+)(?::\d+)?(?:\/[\w./-]*)?$/.exec(whole)?.[1] ?? whole;
}

function allowsItself({ terms, source }: Proposal): boolean {
  return terms.productionAllowed === true && !isHuman(source);
}

function barredAgent(proposal: Proposal, guardrails: Guardrails): string | undefined {
  return agentNames(proposal).find((name) => includes(guardrails.neverProduction, name));
}

function agentNames({ source, target }: Proposal): string[] {
  return [source, target].flatMap((party) => (party ? [party.agentId ?? party.key] : []));
}

export function environmentsOf({ deploymentTarget, environment }: ProposalTerms): string[] {
  return [deploymentTarget, environment]
    .map((name) => word(name) ?? '')
    .filter((name) => name !== '' && name !== 'none');
}

function includes(names: string[], name: string): boolean {
  return names.some((candidate) => word(candidate) === word(name));
}
