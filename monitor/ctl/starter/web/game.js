// The page of Sealed Bids. It draws the state that ../rules/bids.mjs shares, and sends the player's bids.
// Add ?name=Ada or ?server=ws://HOST:PORT to its address to change those.
/* global Muster */

const query = new URLSearchParams(location.search);
const server = query.get('server') ?? 'ws://127.0.0.1:7778';
// With `rejoin`, a reloaded page gets its seat and its hand back.
const client = new Muster.Client({
  name: query.get('name') ?? '',
  rejoin: true,
  watchRoster: false,
  watchRooms: false,
});

const element = (id) => document.getElementById(id);
const shared = (key) => JSON.parse(client.sharedText(key) ?? 'null');
const opponent = () => client.members.find(({ id, seat }) => seat !== null && id !== client.sessionId);
const opponentName = () => opponent()?.name || 'Your opponent';

// Names are written by other people, so text goes into textContent and never into innerHTML.
function show(id, text) {
  element(id).textContent = text;
}

function create(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function scoreOf(table, { seat }) {
  return table.rounds.reduce((sum, { prize, winner }) => (winner === seat ? sum + prize : sum), 0);
}

function statusText(table) {
  if (client.state === 'Offline') return 'Not connected';
  if (client.state !== 'Connected') return `Connecting to ${server}…`;
  if (!client.room) return 'Not in a room';
  if (!opponent()) return 'Waiting for an opponent. Open this page in a new tab.';
  if (opponent().away) return `${opponentName()} has lost the connection…`;
  if (client.self.ready) return 'Waiting for a rematch…';
  if (!table) return 'Dealing…';
  if (table.prize === undefined) {
    const lead = scoreOf(table, client.self) - scoreOf(table, opponent());
    return lead === 0 ? 'A draw' : lead > 0 ? 'You won!' : `${opponentName()} won`;
  }
  if (table.hasBid[client.self.seat]) return 'Your bid is sealed';
  return table.hasBid[opponent().seat] ? `${opponentName()} has bid. Choose a card` : 'Choose a card';
}

function cardButton(card, hand) {
  const button = create('button', card);
  button.setAttribute('aria-pressed', card === hand.bid);
  button.onclick = () => client.send(String(card));
  return button;
}

function historyLine({ prize, bids, winner }) {
  const taker = winner === null ? 'Nobody' : winner === client.self.seat ? 'You' : opponentName();
  return create(
    'li',
    `${taker} took ${prize}. You bid ${bids[client.self.seat]} against ${bids[opponent().seat]}.`,
  );
}

function drawCountdown() {
  const left = (shared('table')?.deadline ?? 0) - client.serverTimeMs();
  show('countdown', `${Math.max(0, Math.ceil(left / 1000))} s left`);
}

function drawHand() {
  const hand = shared(`hand/${client.self?.seat}`);
  element('hand').replaceChildren(...(hand?.cards ?? []).map((card) => cardButton(card, hand)));
  show('problem', '');
}

function draw() {
  const table = opponent() && shared('table');
  show('status', statusText(table));
  show(
    'score',
    table ? `You ${scoreOf(table, client.self)} · ${opponentName()} ${scoreOf(table, opponent())}` : '',
  );
  show('prize', table?.prize ?? '');
  element('round').hidden = table?.prize === undefined;
  element('again').hidden = !opponent() || client.room.playing || client.self.ready;
  element('history').replaceChildren(...(table?.rounds ?? []).map(historyLine));
  drawCountdown();
}

for (const event of ['stateChanged', 'roomChanged', 'sharedStateChanged']) client.on(event, draw);
// Only when the hand changes, so that the opponent's move cannot take a button from under a click.
client.on('sharedStateSet', ({ key }) => key.startsWith('hand/') && drawHand());

// A session that is back may have a room already, which is known at `rejoined`.
client.on('sessionStarted', () => client.rejoining || client.quickMatch(2, 'bids'));
client.on('rejoined', () => client.room || client.quickMatch(2, 'bids'));
client.on('sessionEnded', ({ text }) => show('problem', text));
client.on('serverDraining', () => show('problem', 'The server is about to close'));
client.on('requestFailed', ({ explanation, text }) => show('problem', explanation || text));
client.on('connectionFailed', ({ text }) => show('problem', `${text}. Is the server running?`));
client.on('roomLeft', (reason) => {
  const failure = "The rules failed: see the server's log, then reload this page";
  show('problem', reason === 'LogicFailed' ? failure : client.leaveText);
});
for (const event of ['sessionStarted', 'resumed', 'rejoined']) client.on(event, () => show('problem', ''));

element('again').onclick = () => client.setReady();
setInterval(drawCountdown, 200);
client.connect(server);
draw();
