import { RequestApi } from '../decisions/apiClient.ts';
import { getConfig } from './connection.ts';
import { useCredentials } from './credentials.ts';

/** For what one view asks of the server's records. None of it passes through the engine. */
export function requestApi(): RequestApi {
  const network = { config: getConfig(), baseUrl: document.baseURI, fetch };
  return new RequestApi(network, useCredentials.getState().graymatter ?? null);
}
