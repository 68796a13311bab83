/* `heddle cc` under the name that build systems look for. */
#include "cc/cc.h"

int main(int count, char **arguments)
{
    return cc_main(count - 1, arguments + 1);
}
