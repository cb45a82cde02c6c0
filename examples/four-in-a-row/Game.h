#pragma once

// All that the server and its clients agree on.
//
// A player sends a move as one character, the column from '0' to '6'. The server sends the seconds that are
// left for the move, and keeps the rest in the room's properties:
//
//   board    42 characters, row by row from the top: '.' is empty, 'r' red (seat 0) and 'y' yellow (seat 1).
//            The winning discs are capitals.
//   turn     the session id of the player to move; unset between matches.
//   winner   the session id of the last match's winner, or 0 for a draw; unset during a match.

namespace four {

inline constexpr auto Mode = "four-in-a-row";
inline constexpr int Columns = 7;
inline constexpr int Rows = 6;

} // namespace four
