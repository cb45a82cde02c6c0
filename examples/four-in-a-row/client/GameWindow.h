#pragma once

#include "BoardView.h"

#include <muster/Client.h>

#include <QLabel>
#include <QPushButton>

namespace four {

/// Finds an opponent through `client`, and shows what the server says. It knows no rule of the game.
class GameWindow : public QWidget
{
public:
    explicit GameWindow(muster::Client &client);

private:
    void followClient();
    void play();
    void refresh();
    QByteArray state(const QString &key) const { return m_client.roomProperty(key); }
    QString status() const;

    muster::Client &m_client;
    QLabel *m_status = new QLabel;
    QLabel *m_problem = new QLabel;
    BoardView *m_board = new BoardView;
    QPushButton *m_again = new QPushButton("Play &again");
    int m_secondsLeft = 0;
    bool m_wantsMatch = false;
};

} // namespace four
