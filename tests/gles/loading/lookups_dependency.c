#include "tests/gles/loading/lookups.h"

int dependency_answer(void)
{
    return 42;
}
