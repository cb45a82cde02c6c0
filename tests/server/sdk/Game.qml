import QtQml
import QtQml.Models
import Muster

QtObject {
    id: game

    property string summary: !ada.inRoom ? "" : `${ada.state === Client.Connected ? "connected" : "?"} to ${ada.room.name}`
        + ` with ${ada.members.count} of ${ada.room.seats}, host ${ada.self.host ? ada.self.name : "?"}`
        + `, map ${String(ada.roomProperties.map)}`
    property string seats
    property string lobby: `${ada.roster.count} online, ${rooms.count ? rooms.object.text : ""}`
    property string log
    property int unaddressed

    function note(line) { log += (log ? "," : "") + line }

    property Server server: Server {}

    property Instantiator members: Instantiator {
        model: game.ada.members
        delegate: QtObject { property string text: `${model.seat} ${model.name}${model.isSelf ? " self" : ""}` }
        onObjectAdded: (index, object) => game.seats += (index ? "," : "") + object.text
    }

    property Instantiator rooms: Instantiator {
        model: game.ada.rooms
        delegate: QtObject { property string text: `${model.name} ${model.players}/${model.seats}` }
    }

    property Client ada: Client {
        name: "Ada"
        onRoomEntered: room => {
            setRoomProperty("map", "düne")
            endMatch()
            game.bo.joinRoomByCode(room.code)
        }
        onRequestFailed: error => game.note(error.cause === RequestError.UnknownOption ? "misspelt" : `refused ${error.code === Muster.WrongPhase}`)
        onMemberJoined: setReady()
        onMatchStarted: players => game.note(`started ${players.map(id => members.find(id).name).join(" ")}`)
        onMessageReceived: (from, payload, channel) => {
            const what = channel ? `${payload} on ${channel}` : new Uint8Array(payload).join(" ")
            game.note(`${members.find(from).name} sent ${what}`)
        }
    }

    property Client bo: Client {
        name: "Bo"
        watch: Muster.Rooms
        onRoomEntered: setReady()
        onMatchStarted: players => {
            send("é4", 5)
            sendToMember(members.find(12345).id, "secret")
            sendToMember(players[0], new Uint8Array([1, 255]).buffer)
        }
        onRequestFailed: error => game.unaddressed += error.cause === RequestError.NoMember
        onRoomLeft: reason => game.note(`kicked ${reason === Muster.Kicked}`)
    }

    function kick() { ada.kick(bo.sessionId) }

    Component.onCompleted: {
        server.start(["--port", "0", "--quiet", "--max-sessions", "10"])
        ada.connectToServer(server.localUrl)
        bo.connectToServer(server.localUrl)
        ada.createRoomFrom({private: true})
        ada.createRoomFrom({seats: 2, name: "Den"})
    }
}
