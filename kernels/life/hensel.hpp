// Alan Hensel's notation for isotropic rules. A digit counts the live neighbours, and a letter tells how they lie.
#pragma once

#include <string>

namespace warpglass::life {

// The letter of a 3x3 block, whatever its centre. Blocks with no neighbour or all eight need none, and get 'c'.
char hensel_letter(unsigned block);

// The letters of the blocks with this many live neighbours, in alphabetical order.
std::string hensel_letters(int count);

}  // namespace warpglass::life
