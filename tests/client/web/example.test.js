// The example game's page in headless Chromium, against its server and a Qt client.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Program, startChromium, startListening, startSite } from './support/programs.js';

/** Seats a Qt client, which is not ready, and then the page. */
async function meet(t) {
  const server = await startListening(t, 'four-server');
  const site = await startSite(new URL('../../../examples/four-in-a-row/web/', import.meta.url));
  const browser = await startChromium();
  t.after(() => (site.close(), browser.close()));

  const qt = new Program(t, 'muster-client', [server.tcp, '--name', '<b>Qt</b>']);
  qt.type('quick 2 four-in-a-row');
  await qt.prints(/code \w+/);

  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(`${site.url}index.html?server=${server.ws}`);
  const shows = (text) => page.getByText(text).waitFor();
  return { qt, page, shows, errors };
}

test('the page plays four in a row against a Qt client', async (t) => {
  const { qt, page, shows, errors } = await meet(t);
  const drop = (column) => page.getByLabel(`Column ${column}`).click();

  qt.type('ready');
  await shows('<b>Qt</b> is thinking');
  await drop(1);
  await shows('It is not your turn.');
  for (const move of ['0', '1', '0', '1']) {
    await shows('is thinking');
    qt.type(`send ${move}`);
    await shows('Your turn (');
    await page.keyboard.press('7');
  }
  await shows('You won');
  assert.equal(await page.locator('[data-disc="Y"]').count(), 4);
  assert.deepEqual(errors, []);
});

test('the page keeps its game through a reload', async (t) => {
  const { qt, page, shows, errors } = await meet(t);
  qt.type('ready');
  await shows('is thinking');
  qt.type('send 0');
  await shows('Your turn (');
  await page.reload();
  await shows('Your turn (');
  await page.keyboard.press('7');
  await shows('is thinking');
  assert.equal(await page.locator('#board [data-disc]:not([data-disc="."])').count(), 2);
  assert.deepEqual(errors, []);
});

test('the page gets ready again after a dropped link', async (t) => {
  const { qt, page, shows, errors } = await meet(t);
  await qt.prints(/Player \(#\d+\) is ready/);
  await page.locator('#drop').click();
  await qt.prints(/is away/);
  qt.type('ready');
  await shows('<b>Qt</b> is thinking');
  assert.deepEqual(errors, []);
});
