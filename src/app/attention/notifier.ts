import { canChime, canNotify, chime, raiseNotification } from '../../features/decisions/index.ts';
import type { Decision } from '../../model/decision.ts';
import { claimNotice } from '../../store/actions.ts';
import { useSettings } from '../../store/settings.ts';
import { describeNotice, type Notice } from './notices.ts';

/** Limits desktop notifications during a flood. The tab's title still counts every request. */
const MAX_SHOWN = 5;

/** Desktop notifications and sounds. Every tab gets each notice; the first to claim it raises it. */
export class Notifier {
  readonly #shown = new Map<string, Notification>();

  async notify(notices: Notice[], onOpen: (decision: Decision) => void): Promise<void> {
    const { notify, sound } = useSettings.getState();

    // A tab that is being looked at shows the request itself.
    const unseen = document.hidden || !document.hasFocus();

    if (notify && unseen && canNotify()) {
      const ours = await claim('notification', notices);
      for (const item of ours.slice(-MAX_SHOWN)) this.#raise(item, onOpen);
    }

    if (sound && canChime()) {
      const ours = await claim('sound', notices);
      if (ours.length > 0) chime(ours.some(({ kind }) => kind === 'alarm') ? 'alarm' : 'request');
    }
  }

  /** Takes down the notification of something that no longer needs anyone. */
  withdraw(id: string): void {
    this.#shown.get(id)?.close();
    this.#shown.delete(id);
  }

  #raise(notice: Notice, onOpen: (decision: Decision) => void): void {
    const { headline, detail } = describeNotice(notice);

    // Where tabs cannot share an engine, the tag lets the browser merge their notifications.
    const notification = raiseNotification(headline, { body: detail, tag: notice.id });
    if (notification === null) return;

    notification.onclick = () => {
      window.focus();
      onOpen(notice.decision);
      this.withdraw(notice.id);
    };

    const [oldest] = this.#shown.set(notice.id, notification).keys();
    if (oldest !== undefined && this.#shown.size > MAX_SHOWN) this.withdraw(oldest);
  }
}

async function claim(way: string, notices: Notice[]): Promise<Notice[]> {
  const won = await Promise.all(notices.map(({ id }) => claimNotice(`${way} ${id}`)));

  return notices.filter((_, index) => won[index]);
}
