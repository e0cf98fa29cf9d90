import * as v from 'valibot';
import { text } from '../../model/config.ts';
import {
  answer,
  query,
  type Route,
  read,
  type ServerSource,
  type SettingsOf,
  write,
} from '../kit/server.ts';
import { BackendUrl, repeatable, SocketUrl } from '../kit/settings.ts';
import type { BusConfig } from './config.ts';

const RoutePath = v.pipe(text, v.regex(/^[\w-]+(\/[\w-]+)*$/, 'Expected a path such as v1/a/b'));

const GraymatterSettings = v.strictObject({
  url: v.optional(BackendUrl),
  tokenInQuery: v.optional(v.boolean()),
  approvalListPath: v.optional(RoutePath),
  approvalRejectVerb: v.optional(RoutePath),
});

const GraymatterAddress = v.pipe(
  BackendUrl,
  v.transform((url): v.InferOutput<typeof GraymatterSettings> => ({ url })),
);

export const graymatterSettings = {
  bus: v.boolean(),
  graymatter: v.lazy((input) =>
    typeof input === 'string' ? GraymatterAddress : GraymatterSettings,
  ),
  broker: repeatable(SocketUrl),
  brokerHost: text,
};

const GRAYMATTER_ROUTES: Route[] = [
  query('/v1/auth/login'),

  read('/v1/Agent'),
  read('/v1/swarm-ops/agents'),
  read('/v1/swarm-ops/commands/:id/status'),
  read('/v1/swarm-ops/graph'),
  read('/v1/swarm/agents/snapshot'),
  read('/v1/tenant-schemas/preflight/graymatter_status'),
  read('/v1/vaiworkflow/approvals/:id'),

  write('/v1/Agent'),
  write('/v1/swarm-ops/command'),

  answer('/v1/vaiworkflow/approvals/:id/approve'),
];

/** No published route lists or rejects approvals, so those two come from the settings. */
function graymatterRoutes(bus: BusConfig): Route[] {
  const configured = [
    read(`/${bus.approvalListPath}`),
    answer(`/v1/vaiworkflow/approvals/:id/${bus.approvalRejectVerb}`),
  ];

  const isNew = ({ method, path }: Route): boolean =>
    !GRAYMATTER_ROUTES.some((route) => route.method === method && route.path === path);

  return [...GRAYMATTER_ROUTES, ...configured.filter(isNew)];
}

/** The page and the terminal are told these, and have no need of a node's query string. */
function brokerNames(nodes: string[]): string[] {
  return nodes.map((node) => node.replace(/\?.*/, ''));
}

export function busName(nodes: string[]): string {
  return brokerNames(nodes).toSorted().join(' ');
}

export const graymatter: ServerSource<SettingsOf<typeof graymatterSettings>> = {
  id: 'graymatter',

  flags: [
    { usage: '--bus', help: 'The built-in bus, for your own agents' },
    { usage: '--graymatter <http url>', help: 'A ValkyrAI server' },
    {
      usage: '--broker <ws url>',
      help: 'A STOMP broker such as RabbitMQ; repeat for the nodes of a cluster',
      repeatable: true,
    },
  ],

  summary({ graymatter, broker = [] }) {
    if (broker.length > 0) return `Broker: ${brokerNames(broker).join(', ')}`;
    return graymatter?.url && `GrayMatter: ${graymatter.url}`;
  },

  pageConfig({ graymatter: { url, ...given } = {}, broker = [], brokerHost }) {
    if (broker.length === 0) return url ? { ...given, backend: url } : undefined;
    return { ...given, backend: busName(broker), profile: 'broker', brokerHost };
  },

  proxy({ graymatter }, { graymatter: bus }) {
    if (!graymatter?.url || !bus) return undefined;

    return {
      url: graymatter.url,
      routes: graymatterRoutes(bus),
      unreachable: (url, cause) =>
        `Cannot reach the GrayMatter server at ${url} (${cause}). Check that it is running, and the --graymatter address.`,
    };
  },
};
