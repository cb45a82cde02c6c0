#include "FourInARow.h"

#include <muster/Server.h>

int main(int argc, char **argv)
{
    return muster::runServer(argc, argv, {{four::Mode, muster::makeLogic<four::FourInARow>}});
}
