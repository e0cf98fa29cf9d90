import { canChime, canNotify, chime, raiseNotification } from '../../features/decisions/index.ts';
import type { Decision } from '../../model/decision.ts';
import { claimNotice } from '../../store/actions.ts';
import { useSettings } from '../../store/settings.ts';
import { describeNews, type News } from './news.ts';

/** A flood of requests must not bury the desktop. The count in the title tells of the rest. */
const MAX_STANDING = 5;

/** The opt-in ways of telling. Every tab hears the same news, and the first to claim it tells it. */
export class Notifier {
  readonly #standing = new Map<string, Notification>();

  async tell(news: News[], onOpen: (decision: Decision) => void): Promise<void> {
    const { notify, sound } = useSettings.getState();

    // A tab that is being looked at shows the request itself.
    const unseen = document.hidden || !document.hasFocus();

    if (notify && unseen && canNotify()) {
      const ours = await claim('notification', news);
      for (const item of ours.slice(-MAX_STANDING)) this.#raise(item, onOpen);
    }

    if (sound && canChime()) {
      const ours = await claim('sound', news);
      if (ours.length > 0) chime(ours.some(({ kind }) => kind === 'alarm') ? 'alarm' : 'request');
    }
  }

  /** Takes down the notification of something that no longer needs anyone. */
  withdraw(id: string): void {
    this.#standing.get(id)?.close();
    this.#standing.delete(id);
  }

  #raise(news: News, onOpen: (decision: Decision) => void): void {
    const { headline, detail } = describeNews(news);

    // Where tabs cannot share an engine, the tag lets the browser merge their notifications.
    const notification = raiseNotification(headline, { body: detail, tag: news.id });
    if (notification === null) return;

    notification.onclick = () => {
      window.focus();
      onOpen(news.decision);
      this.withdraw(news.id);
    };

    const [oldest] = this.#standing.set(news.id, notification).keys();
    if (oldest !== undefined && this.#standing.size > MAX_STANDING) this.withdraw(oldest);
  }
}

async function claim(way: string, news: News[]): Promise<News[]> {
  const won = await Promise.all(news.map(({ id }) => claimNotice(`${way} ${id}`)));

  return news.filter((_, index) => won[index]);
}
