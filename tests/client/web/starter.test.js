// What `muster-ctl init` writes, run as it says, in two pages of headless Chromium.
/* global client, Muster, window */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { binaries, startChromium, startServer } from './support/programs.js';

let browser;

/** `edit` may change the text of the rules before the server starts. */
async function startGame(t, edit = (rules) => rules) {
  const folder = mkdtempSync(path.join(tmpdir(), "muster's $game "));
  t.after(() => rmSync(folder, { recursive: true }));
  const printed = execFileSync(path.join(binaries, 'muster-ctl'), ['init', folder], { encoding: 'utf8' });
  const rules = path.join(folder, 'rules/bids.mjs');
  writeFileSync(rules, edit(readFileSync(rules, 'utf8')));

  // A shell reads the printed options, and the test's own ports take the place of the fixed one.
  const options = printed.match(/muster-server --headless (.*)/)[1].replace(/--listen \S+/, '');
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${options}`], { encoding: 'utf8' });
  const server = await startServer(t, ...words.trim().split('\n'));
  return (name) =>
    openPage(t, `${printed.match(/file:\S+/)[0]}?${new URLSearchParams({ server: server.ws, name })}`);
}

async function openPage(t, url) {
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  page.setDefaultTimeout(15_000);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return Object.assign(page, {
    shows: (text) => page.getByText(text).first().waitFor(),
    press: (name) => page.getByRole('button', { name: String(name) }).click(),
  });
}

async function seatTwo(open) {
  const ada = await open('<b>Ada</b>');
  await ada.shows('Waiting for an opponent');
  return [ada, await open('Bo')];
}

describe('the starter game', () => {
  before(async () => (browser = await startChromium()));
  after(() => browser?.close());

  test('is played to its end with secret bids, and again', async (t) => {
    const [ada, bo] = await seatTwo(await startGame(t, (rules) => rules.replace('20000', '600000')));
    await ada.shows(/^(600|5\d\d) s left/);
    await ada.press(2);
    await bo.shows('<b>Ada</b> has bid');
    assert.deepEqual(await bo.evaluate(() => [...client.sharedState.keys()].sort()), ['hand/1', 'table']);
    await ada.press(3);
    await ada.shows('Your bid is already sealed');
    await bo.evaluate(() => client.send('9'));
    await bo.shows('You do not have that card');

    await ada.evaluate(() => client.dropLink());
    await bo.press(1);
    await ada.shows('You bid 2 against 1');
    for (const [high, low] of [
      [3, 2],
      [4, 3],
      [5, 4],
      [1, 5],
    ]) {
      await ada.press(high);
      await bo.press(low);
      await ada.shows(`You bid ${high} against ${low}`);
      await bo.shows(`You bid ${low} against ${high}`);
    }
    await ada.shows('You won!');
    await bo.shows('<b>Ada</b> won');

    await ada.press('Play again');
    await bo.press('Play again');
    await ada.shows('Choose a card');
    await bo.evaluate(() => client.disconnect());
    await ada.shows('Waiting for an opponent');
    await bo.reload();
    await ada.shows('Choose a card');
  });

  test('keeps the seat and the secret hand through a reload', async (t) => {
    const [ada, bo] = await seatTwo(await startGame(t, (rules) => rules.replace('20000', '600000')));
    const standing = () => [client.sessionId, client.self.seat, Object.fromEntries(client.sharedState)];
    await ada.press(2);
    await ada.shows('Your bid is sealed');
    const before = await ada.evaluate(standing);

    await ada.reload();
    await ada.getByRole('button', { name: '2', pressed: true }).waitFor();
    assert.deepEqual(await ada.evaluate(standing), before);
    await bo.reload();
    await bo.shows('<b>Ada</b> has bid');
    assert.deepEqual(await bo.evaluate(() => [...client.sharedState.keys()].sort()), ['hand/1', 'table']);
    await bo.press(1);
    await ada.shows('You bid 2 against 1');
    assert.equal(await ada.locator('#problem').textContent(), '');
  });

  test('moves to a copy of its tab, and the first says so', async (t) => {
    const [ada, bo] = await seatTwo(await startGame(t, (rules) => rules.replace('20000', '600000')));
    await ada.shows('Choose a card');
    // Like a duplicated tab, one that a page opens starts with a copy of its sessionStorage.
    const [copy] = await Promise.all([
      ada.waitForEvent('popup'),
      ada.evaluate(() => void window.open(window.location.href)),
    ]);
    await ada.shows('The session has moved to another device or tab');
    await copy.getByRole('button', { name: '4' }).click();
    await bo.shows('<b>Ada</b> has bid');
    await ada.shows('Not connected');
  });

  test('bids for players who let the time run out', async (t) => {
    const [ada] = await seatTwo(await startGame(t, (rules) => rules.replace('20000', '50')));
    await ada.shows('You bid 5 against 5');
    await ada.shows('A draw');
  });

  test('says when its rules have failed', async (t) => {
    const [ada, bo] = await seatTwo(
      await startGame(t, (rules) => rules.replace('Number(message.text)', 'mistake()')),
    );
    await ada.press(1);
    await bo.shows('The rules failed');
  });

  test('can grow a screen, data for entering, and kicks', async (t) => {
    const additions = `
      export function allowsScreen() { return true; }
      export function allowsJoin(room, member, data) { if (data.text !== 'sesame') return 'Say the word'; }
      export function chatReceived(room, from) { room.kick(from, 'No talking'); }`;
    const page = await (await startGame(t, (rules) => rules + additions))('Ada');
    await page.shows('Say the word');
    await page.evaluate(() => {
      window.display = new Muster.Client();
      window.display.connect(client.address);
      window.display.createRoom({ mode: 'bids', spectate: true, data: 'sesame' });
    });
    await page.waitForFunction(() => window.display.self?.host && window.display.self.seat === null);
    await page.evaluate(() => client.joinRoomByCode(window.display.room.code, { data: 'sesame' }));
    await page.shows('Waiting for an opponent');
    await page.evaluate(() => client.say('hello'));
    await page.shows('No talking');
  });
});
