#pragma once

#include "ui/TableView.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

// Reads and works a window as its user would, finding its parts by their object names.

namespace muster::test {

template <typename Widget = QWidget>
Widget *part(const QWidget &window, const char *name)
{
    auto *found = window.findChild<Widget *>(QLatin1StringView(name));
    if (!found)
        qFatal("The window has no part named %s", name);
    return found;
}

inline ui::TableView *table(const QWidget &window, const char *name)
{
    return part<ui::TableView>(window, name);
}

inline QString label(const QWidget &window, const char *name)
{
    return part<QLabel>(window, name)->text();
}

inline QString logText(const QWidget &window, const char *name = "log")
{
    return part<QPlainTextEdit>(window, name)->toPlainText();
}

/// The cells of one column, from the top.
inline QStringList cells(const QWidget &window, const char *name, int column)
{
    const QAbstractItemModel *model = table(window, name)->model();
    QStringList texts;
    for (int row = 0; row < model->rowCount(); ++row)
        texts << model->index(row, column).data().toString();
    return texts;
}

inline void click(const QWidget &window, const char *name)
{
    auto *button = part<QPushButton>(window, name);
    QVERIFY2(button->isVisible() && button->isEnabled(), name);
    QTest::mouseClick(button, Qt::LeftButton);
}

/// Replaces a field's text. QTest can type only ASCII, so this goes in as a paste would.
inline void fill(const QWidget &window, const char *name, const QString &text)
{
    auto *field = part<QLineEdit>(window, name);
    field->selectAll();
    field->insert(text);
}

inline void enter(const QWidget &window, const char *name, const QString &text)
{
    fill(window, name, text);
    QTest::keyClick(part(window, name), Qt::Key_Return);
}

/// Answers the open question, and returns it.
inline QString answer(const QWidget &window, QMessageBox::ButtonRole role)
{
    const auto *box = window.findChild<QMessageBox *>();
    if (!box || box->textFormat() != Qt::PlainText)
        return {};
    QString question = box->text();
    for (QAbstractButton *button : box->buttons()) {
        if (box->buttonRole(button) == role)
            button->click();
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return question;
}

/// From now on, a model of this window that breaks Qt's rules fails the test.
inline void checkModels(const QWidget &window)
{
    for (const QTableView *view : window.findChildren<QTableView *>())
        new QAbstractItemModelTester(view->model(), view->model());
}

/// The named parts that Tab passes through, going once round from `first`.
inline QStringList tabOrder(QWidget &window, const char *first)
{
    window.activateWindow();
    part(window, first)->setFocus();
    QStringList names;
    while (QTest::qWaitForWindowActive(&window) && !names.contains(window.focusWidget()->objectName())) {
        names << window.focusWidget()->objectName();
        QTest::keyClick(window.focusWidget(), Qt::Key_Tab);
    }
    return names;
}

/// Everything Qt might take for markup, a placeholder or a mnemonic, and text beyond Latin-1.
inline const QString Awkward = QStringLiteral("<b>x</b> %2 R&D [*] 한글 🎲");

} // namespace muster::test
