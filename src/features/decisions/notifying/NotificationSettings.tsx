import { type ReactNode, useState } from 'react';
import { useConfig } from '../../../store/config.ts';
import { changeSettings, useSettings } from '../../../store/settings.ts';
import { Check } from '../../../ui/fields.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Caution } from '../../../ui/states.tsx';
import { chime } from './chime.ts';
import { canNotify, notificationsBlockedBecause, raiseNotification } from './notifications.ts';
import { PushSetting } from './PushSetting.tsx';

export default function NotificationSettings(): ReactNode {
  const { notify, sound } = useSettings();
  const { server, readOnly } = useConfig();
  const [failure, setFailure] = useState<string | null>(null);
  const blocked = notificationsBlockedBecause();
  const problem = blocked ?? failure;

  async function switchNotifications(on: boolean): Promise<void> {
    const reason = on ? await tryNotifications() : null;

    setFailure(reason);
    changeSettings({ notify: on && reason === null });
  }

  function switchSound(on: boolean): void {
    changeSettings({ sound: on });
    if (on) chime('request');
  }

  return (
    <Section title="Notifications">
      {server && !readOnly && <PushSetting />}

      <Check
        label="Notify me of new requests and alarms"
        checked={notify && canNotify()}
        disabled={blocked !== null}
        onChange={(event) => void switchNotifications(event.target.checked)}
      />
      <div role="status">{problem && <Caution>Notifications cannot work. {problem}</Caution>}</div>

      <Check
        label="Play a sound"
        checked={sound}
        onChange={(event) => switchSound(event.target.checked)}
      />

      <p className="mt-1 max-w-prose text-muted">
        The last two need an open Swarmdeck tab, and sound needs one that has been clicked since it
        loaded. The tab’s title and icon always show the count, and Alt+J goes to the newest
        request.
      </p>
    </Section>
  );
}

/** Asks for permission and raises a first notification. Returns why that failed, if it did. */
async function tryNotifications(): Promise<string | null> {
  if ((await Notification.requestPermission()) !== 'granted') {
    return 'The browser did not give permission.';
  }

  return raiseNotification('Swarmdeck', { body: 'New requests will appear like this.' })
    ? null
    : 'This browser does not let a page show notifications, as is usual on phones.';
}
