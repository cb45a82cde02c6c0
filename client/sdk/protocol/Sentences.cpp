#include "protocol/Sentences.h"

#include "util/Text.h"

namespace muster::sdk {
namespace {

using namespace Qt::StringLiterals;
using Cause = RequestError::Cause;
using Request = RequestError::Request;

QString meaningOf(CloseReason reason)
{
    switch (reason) {
    case CloseReason::Shutdown:
        return u"The server shut down"_s;
    case CloseReason::BadFrame:
    case CloseReason::Malformed:
        return u"The server could not read what this client sent"_s;
    case CloseReason::IdleTimeout:
        return u"The server heard nothing from this client for too long"_s;
    case CloseReason::SlowReader:
        return u"This client fell too far behind the server"_s;
    case CloseReason::TooFast:
        return u"This client sent faster than the server allows"_s;
    case CloseReason::ServerFull:
        return u"The server is full"_s;
    case CloseReason::Unauthorized:
        return u"The server requires a valid ticket"_s;
    case CloseReason::Kicked:
        return u"The operator removed you from the server"_s;
    case CloseReason::Banned:
        return u"This address is banned from the server"_s;
    case CloseReason::Replaced:
        return u"Another connection took this one's place"_s;
    case CloseReason::ResumeRefused:
        return u"The server no longer has the session"_s;
    case CloseReason::Version:
        return u"The server speaks another protocol, or another version"_s;
    case CloseReason::Draining:
        return u"The server is closing and takes no new players"_s;
    case CloseReason::Leaving:
    case CloseReason::LinkLost:
        break;
    }
    return u"The server closed the connection"_s;
}

QString aimOf(Request request)
{
    switch (request) {
    case Request::CreateRoom:
        return u"create a room"_s;
    case Request::JoinRoom:
        return u"join the room"_s;
    case Request::LeaveRoom:
        return u"leave the room"_s;
    case Request::Ready:
        return u"change your ready mark"_s;
    case Request::SetProperty:
        return u"set the property"_s;
    case Request::KickMember:
        return u"remove the member"_s;
    case Request::StartMatch:
        return u"start the match"_s;
    case Request::EndMatch:
        return u"end the match"_s;
    case Request::QuickMatch:
        return u"find a match"_s;
    case Request::Send:
        return u"send the message"_s;
    case Request::Say:
        return u"send the chat line"_s;
    }
    return u"make the request"_s;
}

/// A room's logic can refuse too, with the same codes, and a client cannot tell whether there is any.
QString whoIsAllowed(Request request)
{
    switch (request) {
    case Request::JoinRoom:
        return u"you may not enter it"_s;
    case Request::Ready:
        return u"only players may"_s;
    case Request::Send:
        return u"only players may, and only as the game allows"_s;
    case Request::SetProperty:
        return u"the host sets the room's and players their own, as the game allows"_s;
    case Request::KickMember:
        return u"only the host may remove others, and only as the game allows"_s;
    case Request::StartMatch:
        return u"only the host may"_s;
    case Request::EndMatch:
        return u"only the host may, and only as the game allows"_s;
    default:
        return u"it is not allowed"_s;
    }
}

QString limitsOf(Request request)
{
    switch (request) {
    case Request::CreateRoom:
    case Request::QuickMatch:
        return u"a room has 1 to 64 seats, and texts of up to 64 bytes on one line"_s;
    case Request::SetProperty:
        return u"keys may have 64 bytes, a room's properties 8 KiB and a member's 1 KiB"_s;
    case Request::Say:
        return u"it may have 1,024 bytes and no control characters"_s;
    default:
        return u"a value is past its limit"_s;
    }
}

/// The server itself refuses a message with these codes alone; a room's logic may choose any.
bool isFromLogic(ErrorCode code, Request request)
{
    using C = ErrorCode;
    return request == Request::Send && code != C::NotInRoom && code != C::NotFound && code != C::NotAllowed;
}

QString meaningOf(ErrorCode code, Request request)
{
    if (isFromLogic(code, request))
        return u"the game refused it (%1)"_s.arg(nameOf(code));
    switch (code) {
    case ErrorCode::Full:
        return u"it is full"_s;
    case ErrorCode::NotFound:
        return request == Request::JoinRoom ? u"there is no such room"_s : u"there is no such member"_s;
    case ErrorCode::AlreadyInRoom:
        return u"you are already in a room"_s;
    case ErrorCode::NotInRoom:
        return u"you are not in a room"_s;
    case ErrorCode::UnknownType:
        return u"the server does not know this request"_s;
    case ErrorCode::NotAllowed:
        return whoIsAllowed(request);
    case ErrorCode::WrongPassword:
        return u"the password is wrong"_s;
    case ErrorCode::WrongPhase:
        return request == Request::EndMatch ? u"no match is running"_s : u"a match is running"_s;
    case ErrorCode::Stale:
        return u"the room changed in the meantime"_s;
    case ErrorCode::Invalid:
        return limitsOf(request);
    case ErrorCode::NotReady:
        return u"not every player is ready, or the game does not allow it yet"_s;
    case ErrorCode::Unavailable:
        return u"the server cannot do that at the moment"_s;
    case ErrorCode::TooManyTries:
        return u"there were too many wrong codes or passwords; wait a little"_s;
    }
    return u"the server refused with code %1"_s.arg(int(code));
}

QString meaningOf(const RequestError &error)
{
    switch (error.cause) {
    case Cause::Offline:
        return u"you are not connected"_s;
    case Cause::TooLarge:
        return u"it is larger than the server's packet limit"_s;
    case Cause::OverBandwidth:
        return u"it is larger than the server's bandwidth limit allows at once"_s;
    case Cause::OutboxFull:
        return u"too much is already waiting to be sent"_s;
    case Cause::UnknownOption:
        return u"the options are seats, name, mode, password, isPrivate and lateJoin"_s;
    case Cause::NoMember:
        return meaningOf(ErrorCode::NotFound, error.request);
    case Cause::Refused:
        break;
    }
    return meaningOf(error.code, error.request);
}

} // namespace

QString explain(const wire::Goodbye &goodbye)
{
    const QString meaning = meaningOf(goodbye.reason);
    return goodbye.text.isEmpty() ? meaning : u"%1 (%2)"_s.arg(meaning, goodbye.text);
}

RequestError requestError(quint64 id, wire::PacketType request, Cause cause, ErrorCode code)
{
    RequestError error{id, Request(request), cause, code};
    error.text = u"Could not %1: %2"_s.arg(aimOf(error.request), meaningOf(error));
    return error;
}

} // namespace muster::sdk
