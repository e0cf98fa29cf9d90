import { displayName } from '../../../decisions/actor.ts';
import { exhibitsOf, jsonExhibit } from '../../../decisions/exhibits.ts';
import { failed, passed } from '../../../decisions/guardrails.ts';
import { dataForExhibits, proofClaimOf } from '../../../decisions/requestData.ts';
import type { Exhibit, RequestCard } from '../../../model/decision.ts';
import { BLANK_REQUEST } from '../../../model/decisionRow.ts';
import { type Fact, keyOf, knownFacts, type Party } from '../../../model/item.ts';
import {
  type Fields,
  fields,
  isFields,
  isOn,
  parseJson,
  text,
  texts,
} from '../../../protocol/json.ts';
import { isAgent } from '../agents/agentState.ts';
import type { BusEvent, BusParty } from '../input.ts';
import { hasFlag } from '../tasks/step.ts';
import { titleOf } from '../tasks/taskRow.ts';

/** A request on the bus, as a person reads it. The guardrails add their findings later. */
export function requestCard(request: BusEvent): RequestCard {
  const body = contentOf(request);
  const payload = fields(body.payload);
  const data = fields(payload.data);
  const facts = factsOf(request, body);

  return {
    ...BLANK_REQUEST,
    title: titleOf(request) ?? 'Run a command',
    asker: partyOf(request.source),
    parents: texts(fields(payload.metadata).parentAgents),
    facts,
    exhibits: [
      ...exhibitsOf(dataForExhibits(payload.data)),
      ...metadataExhibits(payload.metadata),
      ...otherFields(body, facts),
    ],
    criteria: texts(data.acceptanceCriteria),
    checks: [
      hasFlag(request, 'secret')
        ? failed('The request says that it holds secrets, so its data was dropped unread.')
        : passed('The request declares no secrets.'),
    ],
    proofClaim: proofClaimOf(data),
  };
}

/** The payload, target, workspace, capability and security of a request. */
export function contentOf({ request }: BusEvent): Fields {
  return fields(parseJson(request?.ask?.body ?? '{}'));
}

export function partyOf(party: BusParty): Party {
  const name = displayName(party);
  return isAgent(party) ? { name, agentKey: keyOf('graymatter', party.key) } : { name };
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

function factsOf(request: BusEvent, body: Fields): Fact[] {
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
    { label: 'Rule', value: ruleFor(isDeploy, capability) },
  ]);
}

function unpinnedWarning(branch: string | undefined): string {
  return branch === undefined
    ? 'Nothing says which code would be deployed.'
    : 'Only a branch is named, and it can move before the deploy runs.';
}

function ruleFor(isDeploy: boolean, capability: Fields): string {
  if (isOn(capability.requiresHumanApproval)) return 'Its capability requires human approval';

  return isDeploy ? 'Deploys need approval' : 'The action is protected';
}
