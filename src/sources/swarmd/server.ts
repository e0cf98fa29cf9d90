import {
  answer,
  control,
  type Route,
  read,
  remove,
  type ServerSource,
  type SettingsOf,
  write,
} from '../kit/server.ts';
import { BackendUrl } from '../kit/settings.ts';

export const swarmdSettings = { swarmd: BackendUrl };

/**
 * Left out on purpose: the routes that ingest events, list files or stop the daemon, and the
 * inboxes, where a GET takes away what an agent is waiting for.
 */
export const SWARMD_ROUTES: Route[] = [
  read('/v1/attribution'),
  read('/v1/claims'),
  read('/v1/events'),
  read('/v1/events/:seq'),
  read('/v1/gates'),
  read('/v1/handoffs'),
  read('/v1/health'),
  read('/v1/incidents'),
  read('/v1/messages'),
  read('/v1/permissions'),
  read('/v1/processes'),
  read('/v1/projects'),
  read('/v1/prs'),
  read('/v1/questions'),
  read('/v1/resources'),
  read('/v1/runs'),
  read('/v1/sessions/:id/events'),
  read('/v1/spend'),
  read('/v1/state'),
  read('/v1/stats'),
  read('/v1/tasks'),

  write('/v1/claims/renew'),
  write('/v1/incidents/ack'),
  write('/v1/incidents/:seq/ack'),
  write('/v1/messages'),
  write('/v1/runs/:id/send'),

  control('/v1/claims/release'),
  control('/v1/prs/merge'),
  control('/v1/runs'),
  remove('/v1/processes/:pid'),
  remove('/v1/resources/:name'),
  remove('/v1/runs/:id'),

  answer('/v1/permissions/:id'),
  answer('/v1/questions/:id/answer'),
  answer('/v1/runs/:id/permissions/:requestId'),
];

export const swarmd: ServerSource<SettingsOf<typeof swarmdSettings>> = {
  id: 'swarmd',
  flags: [{ usage: '--swarmd <http url>', help: 'A Swarm daemon' }],
  summary: ({ swarmd }) => swarmd && `Swarm daemon: ${swarmd}`,
  pageConfig: ({ swarmd }) => (swarmd ? { backend: swarmd } : undefined),

  proxy({ swarmd }) {
    if (!swarmd) return undefined;

    return {
      url: swarmd,
      routes: SWARMD_ROUTES,
      unreachable: (url, cause) =>
        `Cannot reach the Swarm daemon at ${url} (${cause}). Start it, or give its address with --swarmd.`,
      // While someone is watching, the daemon keeps a permission prompt from the terminal.
      writingParameters: ['watching'],
    };
  },
};
