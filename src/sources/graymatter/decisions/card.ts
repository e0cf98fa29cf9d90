import { exhibitsOf, jsonExhibit } from '../../../decisions/exhibits.ts';
import {
  failed,
  guardrailChecks,
  isProduction,
  type Proposal,
  passed,
  productionTargetOf,
} from '../../../decisions/guardrails.ts';
import { dataForExhibits, proofClaimOf } from '../../../decisions/requestData.ts';
import type { DirectoryState } from '../../../model/agent.ts';
import type { Guardrails } from '../../../model/config.ts';
import type { Exhibit, RequestCard } from '../../../model/decision.ts';
import { BLANK_REQUEST } from '../../../model/decisionRow.ts';
import type { Fact } from '../../../model/item.ts';
import { knownFacts } from '../../../model/item.ts';
import {
  type Fields,
  fields,
  isFields,
  isOn,
  parseJson,
  text,
  texts,
} from '../../../protocol/json.ts';
import { type Fleet, standingOf } from '../agents/agentRow.ts';
import { isAgent } from '../agents/agentState.ts';
import { hasFlag, proposalOf, type Step } from '../tasks/step.ts';
import { titleOf } from '../tasks/taskRow.ts';

export interface CardContext extends Fleet {
  guardrails: Guardrails;
}

/** The payload, target, workspace, capability and security of a request, masked. */
export function bodyOf(request: Step): Fields {
  return fields(parseJson(request.request?.ask?.body ?? '{}'));
}

/** A request on the bus, as a person reads it. */
export function cardOf(request: Step, context: CardContext): RequestCard {
  const { roster, guardrails } = context;
  const body = bodyOf(request);
  const payload = fields(body.payload);
  const data = fields(payload.data);

  // A request may name a barred agent by one of its instances alone.
  const proposal: Proposal = {
    ...proposalOf(request),
    source: roster.identified(request.source),
    target: request.target && roster.identified(request.target),
  };

  const production = isProduction(proposal, guardrails);
  const facts = factsOf(request, body, production);

  return {
    ...BLANK_REQUEST,
    title: titleOf(request) ?? 'Run a command',
    asker: roster.partyOf(request.source),
    askerDirectory: directoryStateOf(request, context),
    parents: texts(fields(payload.metadata).parentAgents),
    facts,
    exhibits: [
      ...exhibitsOf(dataForExhibits(payload.data)),
      ...metadataExhibits(payload.metadata),
      ...otherFields(body, facts),
    ],
    criteria: texts(data.acceptanceCriteria),
    checks: [
      ...guardrailChecks(proposal, guardrails),
      hasFlag(request, 'secret')
        ? failed('The request says that it holds secrets, so its data was dropped unread.')
        : passed('The request declares no secrets.'),
    ],
    productionTarget: production ? productionTargetOf(proposal) : null,
    proofClaim: proofClaimOf(data),
  };
}

export function directoryStateOf({ source }: Step, fleet: Fleet): DirectoryState | null {
  return isAgent(source) ? standingOf(fleet, fleet.roster.rowKeyOf(source.key)).state : null;
}

function metadataExhibits(metadata: unknown): Exhibit[] {
  if (!isFields(metadata)) return text(metadata) ? [jsonExhibit('Metadata', metadata)] : [];

  const { parentAgents: _agents, parentCorrelationId: _thread, ...others } = metadata;
  return Object.keys(others).length > 0 ? [jsonExhibit('Metadata', others)] : [];
}

/** An approval covers these too, so whatever no fact has told is shown as it came. */
function otherFields(body: Fields, facts: Fact[]): Exhibit[] {
  const { data: _data, metadata: _metadata, ...payload } = fields(body.payload);
  const { requiresHumanApproval: _rule, ...capability } = fields(body.capability);
  const told = new Set<unknown>([null, '', 'deploy', ...facts.map(({ value }) => value)]);

  const others = Object.entries({ payload, workspace: fields(body.workspace), capability }).flatMap(
    ([part, values]) =>
      Object.entries(values)
        .filter(([, value]) => !told.has(value))
        .map(([name, value]) => [`${part}.${name}`, value]),
  );

  return others.length > 0 ? [jsonExhibit('Other fields', Object.fromEntries(others))] : [];
}

function factsOf(request: Step, body: Fields, production: boolean): Fact[] {
  const data = fields(fields(body.payload).data);
  const workspace = fields(body.workspace);
  const capability = fields(body.capability);
  const { environment, deploymentTarget, host } = request.request ?? {};

  const isDeploy = request.type === 'deploy.requested';
  const branch = text(workspace.branch ?? data.branch);
  const commit = text(data.commit ?? workspace.commit);
  const unpinned = isDeploy && commit === undefined;
  const named = environment ?? deploymentTarget;

  return knownFacts([
    { label: 'Target', value: text(data.target) ?? host, mono: true },
    { label: 'Environment', value: named ?? (isDeploy ? 'Not named' : undefined) },
    {
      label: 'Deployment target',
      value: deploymentTarget === named ? undefined : deploymentTarget,
      warning: deploymentTarget === 'none' ? undefined : 'This differs from the environment.',
    },
    { label: 'Repo', value: text(workspace.repo), mono: true },
    { label: 'Branch', value: branch, mono: true },
    {
      label: 'Commit',
      value: unpinned ? 'Not named' : commit,
      mono: !unpinned,
      warning: unpinned ? unpinnedWarning(branch) : undefined,
    },
    {
      label: 'Action',
      value: request.action === 'deploy' && isDeploy ? undefined : request.action,
      mono: true,
    },
    { label: 'Workflow', value: text(workspace.workflowId), mono: true },
    { label: 'Carried out by', value: request.target?.name ?? request.target?.key },
    { label: 'Capability', value: text(capability.name), mono: true },
    { label: 'Scope', value: capability.scope === named ? undefined : text(capability.scope) },
    { label: 'Risk', value: text(capability.risk) },
    { label: 'Rule', value: ruleFor(isDeploy, production, capability) },
  ]);
}

function unpinnedWarning(branch: string | undefined): string {
  return branch === undefined
    ? 'Nothing says which code would be deployed.'
    : 'Only a branch is named, and it can move before the deploy runs.';
}

function ruleFor(isDeploy: boolean, production: boolean, capability: Fields): string {
  if (production) return 'Production needs a person with authority';
  if (isOn(capability.requiresHumanApproval)) return 'Its capability requires human approval';

  return isDeploy ? 'Every deploy request is put to a person' : 'The action is protected';
}
