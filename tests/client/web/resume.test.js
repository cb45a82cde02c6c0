// The client against a model of the server's counts and rates, over links that stall, trickle and break.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encode } from '../../../client/web/dist/wire/packets.js';
import { World, bytes, grant, seeded, text } from './support/world.js';

const limits = { ...grant, maxRate: 10, maxBandwidth: 2000 };

const entering = [
  encode('RoomState', { id: 1, revision: 1, seats: 2, flags: {}, name: '', mode: '', code: '' }),
  encode('RoomJoined', { room: 1, players: 1 }),
];

class Bucket {
  spent = 0;
  at = 0;

  constructor(perSecond, burstSeconds) {
    Object.assign(this, { perSecond, burstSeconds });
  }

  spend(amount, now) {
    this.spent = Math.max(0, this.spent - ((now - this.at) / 1000) * this.perSecond) + amount;
    this.at = now;
    assert.ok(this.spent <= this.perSecond * this.burstSeconds, 'TooFast');
  }
}

/** Sends every payload back. */
class EchoServer {
  received = [];
  output = Buffer.alloc(0);
  #acknowledged = 0;
  #packets = new Bucket(limits.maxRate, 10);
  #bytes = new Bucket(limits.maxBandwidth, 2);

  read(socket, now) {
    for (const packet of socket.take()) {
      if (packet.kind !== 'Ack') {
        this.#packets.spend(1, now);
        this.#bytes.spend(packet.size, now);
      }
      if (packet.kind === 'Hello' || packet.kind === 'Ack')
        this.#acknowledge(packet.received - entering.length);
      if (packet.kind === 'Hello') this.#greet();
      if (packet.kind === 'Ping') this.#write('Pong', packet);
      if (packet.kind === 'Send') this.#echo(this.received[this.received.push(text(packet.payload)) - 1]);
    }
    this.#write('Ack', { received: this.received.length });
  }

  writeSome(socket, size) {
    socket.deliver(this.output.subarray(0, size));
    this.output = this.output.subarray(size);
  }

  #acknowledge(count) {
    assert.ok(count >= this.#acknowledged && count <= this.received.length);
    this.#acknowledged = count;
  }

  #greet() {
    this.output = Buffer.alloc(0);
    this.#write('HelloAck', { ...limits, received: this.received.length });
    for (const payload of this.received.slice(this.#acknowledged)) this.#echo(payload);
  }

  #echo(payload) {
    this.#write('Message', { from: '7', channel: 0, payload: bytes(payload) });
  }

  #write(kind, body) {
    this.output = Buffer.concat([this.output, encode(kind, body)]);
  }
}

function play(world, client, seed) {
  const [random, server] = [seeded(seed), new EchoServer()];
  const longest = seed % 2 ? 10 : 600; // So that each of the two rates is the tighter one in turn.
  const sent = Array.from({ length: 400 }, (_, i) => `${i} ${'x'.repeat(random() * longest)}`);
  const echoed = () => world.details('messageReceived').map(({ payload }) => text(payload));
  world.connect(limits).deliver(...entering);
  sent.forEach((payload) => client.send(payload));
  while (client.unconfirmedRequests > 0 || world.details('messageReceived').length < sent.length) {
    assert.ok(world.now < 600_000, 'It never finishes');
    world.pass(Math.floor(random() < 0.02 ? 3000 : random() * 200));
    const { socket } = world;
    if (socket.closed) continue;
    if (socket.readyState === 0) socket.open();
    server.read(socket, world.now);
    server.writeSome(socket, Math.floor(random() * 2000));
    if (random() < 0.1) socket.fail();
  }
  assert.deepEqual([server.received, echoed(), world.details('sessionEnded')], [sent, sent, []]);
  assert.ok(world.details('resumed').length > 3);
}

for (let seed = 1; seed <= 10; ++seed) {
  test(`nothing is lost, doubled or too fast, with seed ${seed}`, () =>
    World.run((world, client) => play(world, client, seed), seed));
}
