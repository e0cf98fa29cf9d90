// Shows pushed notifications, and opens their cards. It has no fetch handler and no cache, so it
// can never serve an old queue or an old build.

self.addEventListener('install', () => self.skipWaiting());

self.addEventListener('push', (event) => {
  const { title, body, tag, route } = event.data.json();
  const options = { body, tag, renotify: true, icon: 'icon-192.png', data: { route } };

  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();

  // A window of its own, so that nothing typed in an open tab is lost.
  const card = new URL(event.notification.data.route, self.registration.scope);
  event.waitUntil(self.clients.openWindow(card));
});
