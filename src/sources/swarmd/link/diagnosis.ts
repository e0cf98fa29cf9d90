import { messageOf } from '../../../model/action.ts';
import type { Diagnosis } from '../../../model/link.ts';
import { statusOf } from '../rest/client.ts';

export const BUFFERED: Diagnosis = {
  cause:
    'The daemon answers requests, but its event stream is silent. ' +
    'Most likely a proxy is buffering it.',
  remedy: 'Turn buffering and compression off for /v1/events (in nginx: proxy_buffering off).',
};

export const SILENT: Diagnosis = {
  cause: 'The event stream missed two keep-alives.',
  remedy: 'Reconnecting. If this goes on, check the network between here and the daemon.',
};

export const CUT: Diagnosis = {
  cause: 'The event stream was cut.',
  remedy: 'Reconnecting. Missed events will be replayed.',
};

export function diagnose(error: unknown): Diagnosis {
  switch (statusOf(error)) {
    case 401:
      return {
        cause: `The daemon's token, or this console's access key, was refused: ${messageOf(error)}`,
        remedy:
          'Run swarmdeck as the user who runs the daemon, or set SWARMDECK_SWARMD_TOKEN to the ' +
          "contents of the daemon's token file.",
      };
    case 200:
    case 404:
      return {
        cause: 'What answers at this address is not a Swarm daemon.',
        remedy: 'Check the address given with --swarmd. The daemon writes its own in daemon.json.',
      };
    default:
      return {
        cause: messageOf(error),
        remedy: 'Check that the daemon and swarmdeck are both running. The console keeps trying.',
      };
  }
}
