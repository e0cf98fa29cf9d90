import { sorted } from '../canonical.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { KINDS, type RouteReceipt } from '../records/swarm.ts';
import { belongsToGraph, hasSchema, indexBy, type SwarmContext } from './context.ts';
import { isSigned } from './signature.ts';

type Route = Inspection<RouteReceipt>;

const SUPPORTED_EGRESS = 'deny-private-network';

const BRIDGED_FIELDS = [
  { field: 'selectedRoute', name: 'selected route', separator: ':' },
  { field: 'protocolTarget', name: 'protocol target', separator: '://' },
  { field: 'egressContractId', name: 'egress contract', separator: ':' },
] as const;

export function checkRoutes(context: SwarmContext): void {
  const planned = indexBy(context.graph.record.routePlanRefs, (ref) => ref);
  const seen = new Set<string>();

  for (const artifact of context.routes) {
    const { routePlanId: id, taskId } = artifact.record;
    const route = inspect(artifact, { task: taskId });

    headerIsFilled(route, context);
    egressIsConfined(route);
    staysOnItsBridge(route);
    attenuationWasAccepted(route);
    isInDate(route, context);
    isSigned(route, context, { label: 'route-plan', id });
    route.names('taskId', context.tasks, `swarm route-plan task is unknown: ${taskId}`);
    route.names('routePlanId', planned, `unknown swarm route-plan ref: ${id}`);
    route.firstOf(seen, 'routePlanId', `duplicate swarm route-plan receipt: ${id}`);
  }

  everyPlanHasReceipt(seen, context);
}

function headerIsFilled(route: Route, context: SwarmContext): void {
  hasSchema(route, KINDS.route, 'route-plan receipt');
  route.filled('routePlanId', 'swarm route plan id');
  belongsToGraph(route, context, 'route plan');
  route.filled('taskId', 'swarm route task id');
  route.filled('selectedRoute', 'swarm selected route');
  route.digest('candidateSetDigest', 'swarm candidate set digest');
  route.digest('registrySnapshotHash', 'swarm registry snapshot hash');
  route.filled('bridgeId', 'swarm route bridge id');
  route.filled('protocolTarget', 'swarm route protocol target');
  route.filled('egressContractId', 'swarm route egress contract id');
}

function egressIsConfined(route: Route): void {
  const { egressConstraints, routePlanId } = route.record;
  const expected = SUPPORTED_EGRESS;

  if (egressConstraints.length === 0) {
    const sentence = `swarm route-plan egress constraints missing: ${routePlanId}`;
    throw route.refusal('overreach', 'egressConstraints', sentence, { expected });
  }

  route.unique('egressConstraints', 'swarm route-plan egress constraint');
  const actual = egressConstraints.find((constraint) => constraint !== expected);
  if (actual !== undefined) {
    const sentence = `unsupported swarm route-plan egress constraint: ${actual}`;
    throw route.refusal('overreach', 'egressConstraints', sentence, { expected, actual });
  }
}

function staysOnItsBridge(route: Route): void {
  const { bridgeId, routePlanId } = route.record;

  for (const { field, name, separator } of BRIDGED_FIELDS) {
    const actual = route.record[field];
    const end = actual.indexOf(separator);
    if (end >= 0 && actual.slice(0, end) === bridgeId) continue;

    const sentence = `swarm route-plan ${name} bridge mismatch: ${routePlanId}`;
    throw route.refusal('overreach', field, sentence, {
      expected: `${bridgeId}${separator}…`,
      actual,
    });
  }
}

function attenuationWasAccepted(route: Route): void {
  const sentence = 'swarm route-plan attenuation was not accepted';
  route.filled('attenuationDecision', 'swarm route attenuation decision');
  route.equals('attenuationDecision', 'accepted', sentence, 'overreach');
}

function isInDate(route: Route, { now }: SwarmContext): void {
  const sentence = `swarm route-plan receipt is stale: ${route.record.routePlanId}`;
  route.digest('policyDigest', 'swarm route policy digest');
  route.unexpired('expiresAtUnixMs', now, sentence);
}

function everyPlanHasReceipt(receipts: Set<string>, { graph }: SwarmContext): void {
  const [ref] = sorted(graph.record.routePlanRefs.filter((planned) => !receipts.has(planned)));
  if (ref === undefined) return;

  const task = graph.record.nodes.find((node) => node.routePlanRef === ref)?.taskId;
  const sentence = `missing swarm route-plan receipt: ${ref}`;
  throw inspect(graph, { task }).refusal('missing', 'routePlanRefs', sentence);
}
