// Sealed Bids: the rules of mode "bids", which is this file's name. They run on the server, so no player can
// cheat. Each player has the cards 1 to 5. Five prizes come up in turn, both players bid a card in secret,
// and the higher card takes the prize. muster-rules.d.ts lists all that rules can do.

/**
 * @typedef {{ id: number, cards: number[], bid: number | null }} Player
 * @typedef {{ prize: number, bids: number[], winner: number | null }} Round `winner` is a seat.
 * @typedef {{ players: Player[], prizes: number[], rounds: Round[], deadline: number }} Game
 * @typedef {import('./muster-rules.js').Room<Game>} Room
 * @typedef {import('./muster-rules.js').Member} Member
 * @typedef {import('./muster-rules.js').Message} Message
 */

const CARDS = [1, 2, 3, 4, 5];
const ROUND_MS = 20000;

/** @param {Room} room */
export function roomOpened(room) {
  room.setOptions({ seats: 2, lateJoin: false });
}

/**
 * @param {Room} room
 * @param {Member} member
 */
export function memberJoined(room, member) {
  if (!member.spectator && room.room().players === 2) room.startMatch();
}

/** @param {Room} room */
export function allowsMatchStart(room) {
  if (room.room().players < 2) return 'This game needs two players';
}

export function allowsInterruption() {
  return 'A game is played to its end';
}

/** @param {Room} room */
export function matchStarted(room) {
  const seated = room.members().filter((member) => !member.spectator);
  room.data.players = seated.map((member) => ({ id: member.id, cards: CARDS.slice(), bid: null }));
  room.data.prizes = shuffled(room, CARDS);
  room.data.rounds = [];
  startRound(room);
}

/**
 * A move is the number of a card. Returning a sentence refuses it.
 * @param {Room} room
 * @param {Message} message
 */
export function messageReceived(room, message) {
  const player = room.room().playing && room.data.players.find((other) => other.id === message.from);
  const card = Number(message.text);
  if (!player) return 'The game is not running';
  if (player.bid !== null) return 'Your bid is already sealed';
  if (!player.cards.includes(card)) return 'You do not have that card';

  player.bid = card;
  if (room.data.players.every((other) => other.bid !== null)) finishRound(room);
  else publish(room);
}

/** @param {Room} room */
export function timerFired(room) {
  finishRound(room);
}

/**
 * Also called when a player walks out.
 * @param {Room} room
 */
export function matchEnded(room) {
  room.stopTimer('round');
  room.data.players.forEach((player, seat) => room.eraseState(`hand/${seat}`));
  if (room.data.prizes.length > 0) room.eraseState('table');
}

/** @param {Room} room */
function startRound(room) {
  room.data.deadline = room.serverTime() + ROUND_MS;
  room.startTimer('round', ROUND_MS);
  publish(room);
}

/**
 * Whoever has not bid in time bids their lowest card.
 * @param {Room} room
 */
function finishRound(room) {
  const game = room.data;
  const bids = game.players.map((player) => player.bid || player.cards[0]);
  const winner = bids[0] === bids[1] ? null : bids.indexOf(Math.max(...bids));
  game.rounds.push({ prize: game.prizes[0], bids, winner });
  game.prizes.shift();
  game.players.forEach((player, seat) => {
    player.cards = player.cards.filter((card) => card !== bids[seat]);
    player.bid = null;
  });

  if (game.prizes.length > 0) {
    startRound(room);
  } else {
    publish(room);
    room.endMatch();
  }
}

/**
 * Everyone sees the table. A hand, with its bid, goes to its player alone, and the coming prizes to nobody.
 * @param {Room} room
 */
function publish(room) {
  const { players, prizes, rounds, deadline } = room.data;
  const hasBid = players.map((player) => player.bid !== null);
  room.setState('table', JSON.stringify({ prize: prizes[0], deadline, hasBid, rounds }));
  players.forEach((player, seat) => {
    room.setState(`hand/${seat}`, JSON.stringify({ cards: player.cards, bid: player.bid }), [player.id]);
  });
}

/**
 * @param {Room} room
 * @param {number[]} cards
 */
function shuffled(room, cards) {
  const left = cards.slice();
  return cards.map(() => left.splice(room.random() % left.length, 1)[0]);
}
