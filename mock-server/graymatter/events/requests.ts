import { type Account, RELEASE_OWNER } from '../accounts.ts';
import { agent, type EventFields, event, followUp, person, type SwarmEvent } from './envelope.ts';

const DEFAULT_TTL_MS = 300_000;

export interface DeployFields extends EventFields {
  /** Default: `loki`, the QA environment. */
  environment?: string;
}

/** A request to deploy. `data` and `security` add to the defaults; other fields replace them. */
export function deployRequest(fields: DeployFields = {}): SwarmEvent {
  const { environment = 'loki', data, security, ...rest } = fields;
  const isProduction = environment === 'production';

  return event('deploy.requested', agent('codex', { agentType: 'codex' }), {
    target: agent(isProduction ? 'shipper' : 'valklaw'),
    workspace: { repo: 'acme/storefront', branch: 'release/4.14', environment },
    requiresAck: true,
    ttlMs: DEFAULT_TTL_MS,
    priority: isProduction ? 'urgent' : 'normal',
    capability: {
      name: `deploy.${environment}`,
      scope: 'storefront',
      risk: isProduction ? 'high' : 'medium',
    },
    durability: { mode: 'swarm-task', grayMatterObjectType: 'SwarmDeployment' },
    security: {
      authContext: 'jwt',
      deploymentTarget: environment,
      productionAllowed: false,
      containsSecrets: false,
      ...security,
    },
    action: 'deploy',
    data: {
      title: `Deploy storefront 4.14 to ${environment}`,
      target: isProduction ? 'shop.acme.example' : 'loki.valkyrlabs.com',
      commit: '9f2c41d7be035a68c1e4f90b72d3a5c8e6107b44',
      reason: 'All required checks are green.',
      command: `./scripts/deploy.sh --env ${environment}`,
      acceptanceCriteria: ['The health check answers 200', 'The smoke suite passes'],
      ...data,
    },
    ...rest,
  });
}

/** A command that its sender marks as needing a person's approval. */
export function protectedCommand({ data, ...rest }: EventFields = {}): SwarmEvent {
  return event('command.requested', agent('codex', { agentType: 'codex' }), {
    target: agent('shipper'),
    requiresAck: true,
    ttlMs: DEFAULT_TTL_MS,
    capability: { name: rest.action ?? 'merge', risk: 'high', requiresHumanApproval: true },
    action: 'merge',
    data: { title: 'Merge pull request 412', command: 'gh pr merge 412 --squash', ...data },
    ...rest,
  });
}

export interface AnswerFields extends EventFields {
  by?: Account;
}

function answer(request: SwarmEvent, approves: boolean, fields: AnswerFields): SwarmEvent {
  const { by = RELEASE_OWNER, ...rest } = fields;
  const deploymentTarget = request.security?.deploymentTarget;

  return followUp(request, `${request.type.split('.')[1]}.${approves ? 'approved' : 'denied'}`, {
    source: person(by),
    target: request.target,
    workspace: request.workspace,
    capability: request.capability,
    requiresAck: approves,
    durability: { mode: 'swarm-audit', grayMatterObjectType: 'SwarmAuditRecord' },
    security: {
      authContext: 'jwt',
      rbac: by.roles,
      deploymentTarget,
      productionAllowed: approves && deploymentTarget === 'production',
      containsSecrets: false,
    },
    action: approves ? 'approve' : 'deny',
    data: { reason: approves ? 'Checks are green' : 'Not during the freeze' },
    ...rest,
  });
}

/** An approval as another console would send it. */
export function approval(request: SwarmEvent, fields: AnswerFields = {}): SwarmEvent {
  return answer(request, true, fields);
}

export function denial(request: SwarmEvent, fields: AnswerFields = {}): SwarmEvent {
  return answer(request, false, fields);
}
