import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A push service on loopback, and the browsers behind it. It decrypts as RFC 8291 says. */
export async function startPushService() {
  const browsers = new Map();

  const server = createServer(async (request, response) => {
    const browser = browsers.get(request.url);

    browser.received.push({ ...decrypt(await buffer(request), browser), headers: request.headers });
    response.writeHead(browser.status).end();
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  function newBrowser() {
    const path = `/${browsers.size}`;
    const curve = createECDH('prime256v1');
    const auth = randomBytes(16);
    const keys = { p256dh: curve.generateKeys('base64url'), auth: auth.toString('base64url') };
    const browser = {
      curve,
      auth,
      status: 201,
      received: [],
      subscription: { endpoint: origin + path, keys },
    };

    browsers.set(path, browser);
    return browser;
  }

  return { origin, newBrowser, close: () => void server.close().closeAllConnections() };
}

function decrypt(body, { curve, auth }) {
  const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), curve.getPublicKey(), sender]);
  const material = Buffer.from(hkdfSync('sha256', curve.computeSecret(sender), auth, info, 32));
  const derive = (name, length) =>
    Buffer.from(hkdfSync('sha256', material, salt, `Content-Encoding: ${name}\0`, length));

  const decipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12));
  decipher.setAuthTag(sealed.subarray(-16));

  const padded = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()]);
  return { message: JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString()) };
}
