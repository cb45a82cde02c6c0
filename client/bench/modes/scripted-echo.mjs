export function messageReceived(room, message) {
  room.send(message.bytes);
}
