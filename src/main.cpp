#include "app/commands.hpp"
#include "scenes/registry.hpp"

int main(int argc, char** argv) {
    return warpglass::run(argc, argv, warpglass::all_scenes());
}
