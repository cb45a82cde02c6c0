import type { Emitter } from '../emitter.js';
import type { Report } from '../protocol/protocol.js';
import type { CloseReason, ListedRoom, Player, SessionId } from '../values.js';
import type { ServerPacket, Watch } from '../wire/packets.js';
import { WatchedList } from './list.js';
import { RoomView } from './room.js';

/** What the game sees of the server. It changes only between events, so each handler finds it consistent. */
export class View {
  readonly roster = new WatchedList<Player>((entries) => this.events.emit('rosterChanged', entries));
  readonly rooms = new WatchedList<ListedRoom>((entries) => this.events.emit('roomsChanged', entries));
  self: SessionId | null = null;
  leaveText = '';

  #stay: RoomView | undefined;

  constructor(private readonly events: Emitter) {}

  get stay(): RoomView | undefined {
    return this.#stay?.entered ? this.#stay : undefined;
  }

  take({ name, detail }: Report): void {
    if (name === 'packet') return this.#takePacket(detail);
    if (name === 'watching') return this.#watch(detail);
    if (name === 'sessionStarted') this.self = detail;
    if (name === 'sessionEnded') {
      this.#leaveRoom(detail.reason);
      this.#watch({ roster: false, rooms: false });
    }
    this.events.emit(name, detail);
  }

  #takePacket(packet: ServerPacket): void {
    const { kind, body } = packet;
    switch (kind) {
      case 'RosterUpdate':
        return this.roster.take(body);
      case 'RoomsUpdate':
        return this.rooms.take({
          ...body,
          changed: body.changed.map(({ flags, ...room }) => ({ ...room, ...flags })),
        });
      case 'Notice':
        return this.events.emit('noticeReceived', body.text);
      case 'RoomState':
        this.#leaveRoom('Leaving');
        this.#stay = new RoomView(body, this.self, this.events);
        return;
      case 'RoomLeft':
        return this.#leaveRoom(this.#stay?.leaveReason ?? 'Leaving');
      default:
        return this.#stay?.take(packet);
    }
  }

  #watch(lists: Watch): void {
    this.roster.setWatched(lists.roster);
    this.rooms.setWatched(lists.rooms);
  }

  #leaveRoom(reason: CloseReason): void {
    const left = this.stay;
    this.#stay = undefined;
    if (!left) return;
    const { values } = left.sharedState;
    const hadState = values.size > 0;
    values.clear();
    this.leaveText = left.leaveText;
    this.events.emit('roomChanged', null);
    if (hadState) this.events.emit('sharedStateChanged', values);
    this.events.emit('roomLeft', reason);
  }
}
