import type { HistoryPage } from '../../../decisions/api.ts';
import { ServerRefusal } from '../../../decisions/apiClient.ts';
import { decisionOf } from '../../../decisions/decision.ts';
import type { Decision } from '../../../model/decision.ts';
import { requestApi } from '../../../store/requests.ts';

export interface ServerPage {
  decisions: Decision[];
  cursor: string | null;
  withheld: string | null;
}

export async function fetchPage(
  words: string,
  cursor: string,
  signal?: AbortSignal,
): Promise<ServerPage> {
  const query = new URLSearchParams({ state: 'closed', q: words, cursor });
  return pageOf(await requestApi().page(query, signal));
}

export async function fetchAll(words: string): Promise<ServerPage[]> {
  const pages = [await fetchPage(words, '')];

  for (let last = pages[0]; last?.cursor; last = pages.at(-1)) {
    pages.push(await fetchPage(words, last.cursor));
  }

  return pages;
}

/** The request with this id, or else the newest requests of the thread with it. */
export async function fetchLinked(id: string): Promise<Decision[]> {
  try {
    const { record, at } = await requestApi().read(id);
    return [decisionOf(record, at)];
  } catch (error) {
    if (!(error instanceof ServerRefusal && error.status === 404)) throw error;
    return pageOf(await requestApi().page(new URLSearchParams({ thread: id }))).decisions;
  }
}

function pageOf({ items, at, cursor, withheld }: HistoryPage): ServerPage {
  return { decisions: items.map(({ record }) => decisionOf(record, at)), cursor, withheld };
}
