import { DaemonClient } from '../../sources/swarmd/rest/client.ts';
import { getConfig } from '../config.ts';

export function daemon(): DaemonClient {
  return new DaemonClient({ config: getConfig(), baseUrl: document.baseURI, fetch });
}
