#include "Suite.h"

#include <QDirIterator>
#include <QRegularExpression>

class TutorialTest : public QObject
{
    Q_OBJECT

    static QString read(const QString &path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    }

private slots:
    void everyListingIsFromTheExample()
    {
        QString example;
        QDirIterator files(MUSTER_SOURCE_DIR "/examples", QDir::Files, QDirIterator::Subdirectories);
        while (files.hasNext())
            example += read(files.next()).simplified();

        const QRegularExpression listing("```(?:cpp|cmake|js)\n([^`]|`[^`])*```");
        int count = 0;
        for (const auto &match : listing.globalMatch(read(MUSTER_SOURCE_DIR "/docs/tutorial.md"))) {
            const QString code = match.captured().section('\n', 1, -2);
            QVERIFY2(example.contains(code.simplified()), qPrintable(code));
            ++count;
        }
        QVERIFY(count > 0);
    }
};

MUSTER_SUITE(TutorialTest, QCoreApplication)
#include "TutorialTest.moc"
