// Seats that outlive a tab, the resume window and the server's process: headless Chromium against muster-server.
/* global client, seen */

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { openClient, until } from './support/pages.js';
import { Program, startChromium, startServer, startSite } from './support/programs.js';

const MOVED = 'The session has moved to another device or tab';

let browser, site;

const openPage = (t, address) => openClient(t, { browser, site }, address, { rejoin: true });

async function seatTwo(t, server) {
  const pages = [];
  while (pages.length < 2) {
    const page = await openPage(t, server.ws);
    await page.evaluate(() => client.quickMatch(2));
    await until(page, () => client.room);
    pages.push(page);
  }
  return pages;
}

async function takeOver(t, server, from) {
  const page = await openPage(t);
  const token = await from.evaluate(() => client.rejoinToken);
  await page.evaluate(
    ([token, address]) => ((client.rejoinToken = token), client.connect(address)),
    [token, server.ws],
  );
  await until(page, () => seen('rejoined').length);
  return page;
}

/** In a page: drops the link, and lets no socket open until goOnline(). */
function goOffline() {
  const { WebSocket } = globalThis;
  globalThis.goOnline = () => void (globalThis.WebSocket = WebSocket);
  globalThis.WebSocket = new Proxy(WebSocket, {
    construct() {
      throw new Error('Offline');
    },
  });
  client.dropLink();
}

const place = () => [client.sessionId, client.room.id, client.self.seat];
const someoneIsAway = () => client.members.some(({ away }) => away);

describe('a seat', () => {
  before(async () => {
    browser = await startChromium();
    site = await startSite();
  });

  after(async () => {
    site?.close();
    await browser?.close();
  });

  for (const isAway of [false, true]) {
    test(`moves to a second tab, and the first stays out, ${isAway ? 'away' : 'connected'} at the time`, async (t) => {
      const server = await startServer(t);
      const [first, other] = await seatTwo(t, server);
      const before = await first.evaluate(place);
      if (isAway) await first.evaluate(goOffline);
      const second = await takeOver(t, server, first);
      if (isAway) await first.evaluate(() => globalThis.goOnline());

      const { reason, text, retrying } = await until(first, () => seen('sessionEnded')[0]);
      assert.deepEqual([reason, text, retrying], ['Replaced', MOVED, false]);
      assert.deepEqual(await first.evaluate(() => [client.state, client.rejoinToken]), ['Offline', '']);
      assert.deepEqual(await second.evaluate(place), before);
      await second.evaluate(() => client.say('mine'));
      assert.equal(await until(other, () => seen('chatReceived')[0]?.from), before[0]);
    });
  }

  test('is held past the resume window, until disconnect() frees it', async (t) => {
    const server = await startServer(t, '--resume-window', '0', '--seat-hold', '10m');
    const [ada, bo] = await seatTwo(t, server);
    const before = await ada.evaluate(place);
    await until(ada, () => client.unconfirmedRequests === 0);
    await ada.evaluate(goOffline);
    const id = await ada.evaluate(() => client.say('never sent'));
    await until(bo, someoneIsAway);
    await ada.evaluate(() => globalThis.goOnline());
    assert.deepEqual(await until(ada, () => seen('rejoined')[0]), { dropped: [id] });
    assert.deepEqual(await ada.evaluate(place), before);
    assert.deepEqual(await ada.evaluate(() => seen('roomLeft')), []);

    await ada.evaluate(() => client.dropLink(600_000));
    await until(bo, someoneIsAway);
    await ada.evaluate(() => client.disconnect());
    await until(bo, () => client.members.length === 1);
  });

  for (const signal of ['SIGKILL', 'SIGTERM']) {
    test(`outlives ${signal} to a server with --state, and nothing is lost or repeated`, async (t) => {
      const folder = mkdtempSync(path.join(tmpdir(), 'muster-'));
      const state = ['--state', path.join(folder, 'state')];
      let server = await startServer(t, ...state);
      const address = server.ws;
      const pages = await seatTwo(t, server);
      for (const page of pages) {
        await page.evaluate(() => {
          globalThis.sent = 0;
          globalThis.flow = setInterval(() => client.send(String(globalThis.sent++)), 10);
        });
      }
      const flows = async (page) => {
        const count = await page.evaluate(() => globalThis.sent);
        await until(page, (count) => seen('messageReceived').length > count + 20, count);
      };

      for (let round = 0; round < 3; round++) {
        await Promise.all(pages.map(flows));
        server.process.kill(signal);
        await once(server.process, 'exit');
        server = new Program(t, 'muster-server', ['--listen', address, ...state]);
        for (const page of pages) await until(page, (round) => seen('resumed').length > round, round);
      }
      t.after(() => rmSync(folder, { recursive: true })); // After the last server's own hook.

      for (const [from, to] of [pages, [...pages].reverse()]) {
        const sent = await from.evaluate(
          () => (clearInterval(globalThis.flow), client.say('end'), globalThis.sent),
        );
        const id = await from.evaluate(() => client.sessionId);
        await until(to, (id) => seen('chatReceived').some(({ from }) => from === id), id);
        assert.deepEqual(
          await to.evaluate(() =>
            seen('messageReceived').map(({ payload }) => Number(new TextDecoder().decode(payload))),
          ),
          Array.from({ length: sent }, (_, index) => index),
        );
        assert.deepEqual(await to.evaluate(() => [...seen('rejoined'), ...seen('sessionEnded')]), []);
      }
    });
  }
});
