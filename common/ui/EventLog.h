#pragma once

#include "ui/Theme.h"

#include <QPlainTextEdit>
#include <QTime>

namespace muster::ui {

/// The latest lines of a log or chat, as plain text. It follows new lines unless the user has scrolled up.
class EventLog : public QPlainTextEdit
{
    Q_OBJECT

public:
    static constexpr int Capacity = 2000;

    struct Line {
        QString text;
        Tone tone = Tone::Normal;
        QString speaker; ///< Set apart in front of the text, if there is one.
        QTime time = QTime::currentTime();
    };

    EventLog(const QString &objectName, const QString &emptyText);

    /// Many lines at once cost much less than each on its own.
    void addLines(const QList<Line> &lines);
    void addLine(const Line &line) { addLines({line}); }

protected:
    void changeEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void write(const QList<Line> &lines);
    QTextCharFormat formatOf(Tone tone) const;
    bool isAtEnd() const;
    void scrollToEnd();

    QString m_emptyText;
    QList<Line> m_lines; ///< Kept to be written again in another palette's colours.
};

} // namespace muster::ui
