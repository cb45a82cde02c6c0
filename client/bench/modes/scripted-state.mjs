function change(room, keys) {
  for (let left = keys; left > 0; --left) {
    const changes = room.data.changes++;
    room.setState(String(1000 + ((changes * 7) % 1000)), String(10000000 + changes));
  }
}

export function roomOpened(room) {
  room.data.changes = 0;
  change(room, 1000);
}

export function messageReceived(room) {
  change(room, 20);
}
