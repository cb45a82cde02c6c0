// The same client as GameWindow.cpp; Game.h says what the server sends. The page takes ?server=URL&name=NAME.
import { Client } from './muster/index.js';

const query = new URLSearchParams(location.search);
const client = new Client({
  name: query.get('name') ?? 'Player',
  rejoin: true,
  watchRoster: false,
  watchRooms: false,
});
const element = (id) => document.getElementById(id);
const text = (bytes) => new TextDecoder().decode(bytes);
const state = (key) => text(client.properties().get(key));
const showProblem = (problem) => (element('problem').textContent = problem);
const discs = Array.from({ length: 42 }, () => document.createElement('span'));
let secondsLeft = '';
let wantsMatch = false;

function play() {
  wantsMatch = true;
  if (client.room) client.setReady();
  else client.quickMatch(2, 'four-in-a-row');
}

function status() {
  if (client.state !== 'Connected') return client.state === 'Offline' ? 'Not connected' : 'Connecting…';
  if (!client.room) return 'Not in a game';
  const mover = client.members.find(({ id }) => id === state('turn'));
  if (mover?.id === client.sessionId) return `Your turn (${secondsLeft} s)`;
  if (mover) return `${mover.name} is ${mover.away ? 'reconnecting' : 'thinking'} (${secondsLeft} s)`;
  if (client.self.ready || !state('winner')) return 'Waiting for an opponent…';
  return { 0: 'A draw', [client.sessionId]: 'You won' }[state('winner')] ?? 'You lost';
}

function refresh() {
  const board = state('board');
  discs.forEach((disc, cell) => (disc.dataset.disc = board[cell] ?? '.'));
  element('self').dataset.disc = 'ry'[client.self?.seat] ?? '.';
  element('status').textContent = status(); // Never innerHTML: names are other people's text.
  element('again').disabled = !client.sessionId || client.room?.playing || client.self?.ready;
}

for (let column = 0; column < 7; column++) {
  const button = element('board').appendChild(document.createElement('button'));
  button.setAttribute('aria-label', `Column ${column + 1}`);
  button.append(...discs.filter((_, cell) => cell % 7 === column));
  button.onclick = () => client.send(String(column));
}
document.onkeydown = ({ key, ctrlKey }) => !ctrlKey && element('board').children[key - 1]?.click();
element('again').onclick = play;
element('drop').onclick = () => client.dropLink(3000);

for (const event of ['sessionStarted', 'roomEntered']) client.on(event, () => client.rejoining || play());
// After a reload, a running game goes on and a finished one stays on the board.
client.on('rejoined', () => !client.room?.playing && (wantsMatch || !state('winner')) && play());
client.on('matchStarted', () => (wantsMatch = false));
client.on('resumed', () => wantsMatch && client.room && client.setReady()); // Going away clears the mark.
for (const event of ['stateChanged', 'roomChanged', 'memberChanged']) client.on(event, refresh);
client.on('messageReceived', ({ payload }) => {
  secondsLeft = text(payload);
  refresh();
});

const illegalMoves = {
  WrongPhase: 'No game is running.',
  NotAllowed: 'It is not your turn.',
  Invalid: 'That column is full.',
};
client.on('requestFailed', (error) => showProblem(illegalMoves[error.code] ?? error.text));
client.on('connectionFailed', (why) => showProblem(why.text));
client.on('sessionEnded', (why) => showProblem(why.text));
client.on('roomChanged', () => showProblem(''));

client.connect(query.get('server') ?? `${location.hostname}:7778`);
refresh();
