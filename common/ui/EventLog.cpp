#include "ui/EventLog.h"

#include "text/Text.h"
#include "ui/Layout.h"

#include <QScrollBar>
#include <QTextBlock>

namespace muster::ui {

using namespace Qt::StringLiterals;

EventLog::EventLog(const QString &objectName, const QString &emptyText) : m_emptyText(emptyText)
{
    setObjectName(objectName);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setMaximumBlockCount(Capacity);
}

void EventLog::addLines(const QList<Line> &lines)
{
    if (lines.isEmpty())
        return;
    if (document()->isEmpty()) {
        m_lines.clear();
        viewport()->update(); // Wipes the empty state.
    }
    const QList<Line> latest = lines.last(std::min<qsizetype>(lines.size(), Capacity));
    m_lines += latest;
    m_lines.remove(0, std::max<qsizetype>(m_lines.size() - Capacity, 0));

    const bool following = isAtEnd();
    const QTextCursor top(firstVisibleBlock());
    const int linesIntoTop = verticalScrollBar()->value() - top.block().firstLineNumber();
    write(latest);
    if (following)
        scrollToEnd();
    else
        verticalScrollBar()->setValue(top.block().firstLineNumber() + linesIntoTop);
}

void EventLog::changeEvent(QEvent *event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !document()->isEmpty()) {
        clear();
        write(m_lines);
        scrollToEnd();
    }
}

void EventLog::paintEvent(QPaintEvent *event)
{
    QPlainTextEdit::paintEvent(event);
    if (document()->isEmpty())
        paintEmptyState(*this, m_emptyText);
}

void EventLog::resizeEvent(QResizeEvent *event)
{
    const bool following = isAtEnd();
    QPlainTextEdit::resizeEvent(event);
    if (following)
        scrollToEnd();
}

void EventLog::write(const QList<Line> &lines)
{
    const QTextCharFormat timeFormat = formatOf(Tone::Muted);
    QTextCharFormat speakerFormat = formatOf(Tone::Accent);
    speakerFormat.setFontWeight(QFont::Bold);

    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    for (const Line &line : lines) {
        if (!cursor.atStart())
            cursor.insertBlock();
        cursor.insertText(line.time.toString(Qt::ISODate) + u"  "_s, timeFormat);
        if (!line.speaker.isEmpty())
            cursor.insertText(printable(line.speaker) + u": "_s, speakerFormat);
        cursor.insertText(printable(line.text), formatOf(line.tone));
    }
    cursor.endEditBlock();
}

QTextCharFormat EventLog::formatOf(Tone tone) const
{
    QTextCharFormat format;
    format.setForeground(colorOf(tone, palette()));
    return format;
}

bool EventLog::isAtEnd() const
{
    return verticalScrollBar()->value() == verticalScrollBar()->maximum();
}

void EventLog::scrollToEnd()
{
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace muster::ui
