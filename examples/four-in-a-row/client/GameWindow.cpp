#include "GameWindow.h"

#include "Game.h"

#include <QGridLayout>

namespace four {
namespace {

using muster::Client;

QString explain(const muster::RequestError &error)
{
    if (error.request != muster::RequestError::Request::Send)
        return error.text;
    const QMap<muster::ErrorCode, QString> illegalMoves{
        {muster::ErrorCode::WrongPhase, "No game is running."},
        {muster::ErrorCode::NotAllowed, "It is not your turn."},
        {muster::ErrorCode::Invalid, "That column is full."}};
    return illegalMoves.value(error.code, error.text);
}

} // namespace

GameWindow::GameWindow(Client &client) : m_client(client)
{
    setWindowTitle("Four in a row: " + client.name());
    m_status->setStyleSheet("font-size: 14pt");
    for (QLabel *label : {m_status, m_problem}) {
        label->setTextFormat(Qt::PlainText); // Names are other people's text.
        label->setWordWrap(true);
    }
    auto *dropLink = new QPushButton("&Drop the link");
    auto *layout = new QGridLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(m_status, 0, 0, 1, 2);
    layout->addWidget(m_board, 1, 0, 1, 2);
    layout->addWidget(m_problem, 2, 0, 1, 2);
    layout->addWidget(m_again, 3, 0);
    layout->addWidget(dropLink, 3, 1);
    for (QPushButton *button : {m_again, dropLink})
        button->setFocusPolicy(Qt::NoFocus); // The keys stay with the board.

    connect(m_again, &QPushButton::clicked, this, &GameWindow::play);
    connect(dropLink, &QPushButton::clicked, this, [this] { m_client.dropLink(3000); });
    connect(m_board, &BoardView::columnChosen, this,
            [this](int column) { m_client.send(QByteArray::number(column)); });
    followClient();
    refresh();
}

void GameWindow::followClient()
{
    m_client.setWatch({}); // There is no lobby to show.
    connect(&m_client, &Client::sessionStarted, this, &GameWindow::play);
    connect(&m_client, &Client::roomEntered, this, &GameWindow::play);
    connect(&m_client, &Client::matchStarted, this, [this] { m_wantsMatch = false; });
    connect(&m_client, &Client::resumed, this, [this] {
        if (m_wantsMatch && m_client.inRoom())
            m_client.setReady(); // A player who goes away is no longer ready.
    });

    connect(&m_client, &Client::stateChanged, this, &GameWindow::refresh);
    connect(&m_client, &Client::roomChanged, this, &GameWindow::refresh);
    connect(&m_client, &Client::memberChanged, this, &GameWindow::refresh);
    connect(&m_client, &Client::messageReceived, this, [this](quint64, const QByteArray &seconds) {
        m_secondsLeft = seconds.toInt();
        refresh();
    });

    const auto showCause = [this](const muster::Disconnection &why) { m_problem->setText(why.text); };
    connect(&m_client, &Client::connectionFailed, this, showCause);
    connect(&m_client, &Client::sessionEnded, this, showCause);
    connect(&m_client, &Client::requestFailed, this,
            [this](const muster::RequestError &error) { m_problem->setText(explain(error)); });
    connect(&m_client, &Client::roomChanged, m_problem, &QLabel::clear);
}

void GameWindow::play()
{
    m_wantsMatch = true;
    if (m_client.inRoom())
        m_client.setReady();
    else
        m_client.quickMatch(2, Mode);
}

void GameWindow::refresh()
{
    const muster::MemberInfo self = m_client.self();
    const char disc = self.seat == 0 ? 'r' : 'y';
    const bool myTurn = m_client.inRoom() && state("turn").toULongLong() == self.id;
    m_board->setPosition(state("board"), myTurn ? disc : '.');
    m_status->setText(status());
    m_again->setEnabled(m_client.sessionId() != 0 && !m_client.room().playing && !self.ready);
}

QString GameWindow::status() const
{
    if (m_client.state() != Client::State::Connected)
        return m_client.state() == Client::State::Offline ? "Not connected" : "Connecting…";
    if (!m_client.inRoom())
        return "Not in a game";

    const muster::MemberInfo self = m_client.self();
    if (m_client.room().playing) {
        const muster::MemberInfo mover = m_client.members()->find(state("turn").toULongLong());
        const QString who = mover.id == self.id ? "Your turn"
                            : mover.away        ? mover.name + " is reconnecting"
                                                : mover.name + " is thinking";
        return QString("%1 (%2 s)").arg(who, QString::number(m_secondsLeft));
    }
    if (self.ready || state("winner").isEmpty())
        return "Waiting for an opponent…";
    const quint64 winner = state("winner").toULongLong();
    return winner == 0 ? "A draw" : winner == self.id ? "You won" : "You lost";
}

} // namespace four
