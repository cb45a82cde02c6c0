export function memberJoined(room, member) {
  room.setState(`hand/${member.seat}`, 'ace', [member.id]);
}

export function allowsProperty() {
  return true;
}

export function messageReceived(room) {
  room.data.moves = (room.data.moves || 0) + 1;
  room.startTimer('turn', 5000);
}

export function timerFired(room) {
  room.setState('timer', `fired after ${room.data.moves} move`);
}
