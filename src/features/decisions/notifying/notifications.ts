/** Why this page cannot raise notifications, with the remedy, or null if it can or may ask to. */
export function notificationsBlockedBecause(): string | null {
  if (!isSecureContext) {
    return 'Browsers allow notifications only on HTTPS or localhost, and this address is neither.';
  }

  if (!('Notification' in globalThis)) return 'This browser does not offer notifications to pages.';

  return Notification.permission === 'denied'
    ? 'Notifications are blocked for this site. Allow them in the browser’s site settings.'
    : null;
}

export function canNotify(): boolean {
  return notificationsBlockedBecause() === null && Notification.permission === 'granted';
}

/** Null where the browser refuses: most on phones take notifications only from a service worker. */
export function raiseNotification(
  title: string,
  options: NotificationOptions,
): Notification | null {
  try {
    return new Notification(title, options);
  } catch {
    return null;
  }
}
