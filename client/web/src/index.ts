export { Client } from './client.js';
export type {
  CloseReason,
  Disconnection,
  ErrorCode,
  Events,
  JoinOptions,
  ListedRoom,
  Member,
  Payload,
  Player,
  RequestError,
  RequestName,
  Room,
  RoomOptions,
  SessionId,
  Settings,
  State,
} from './values.js';
