// The real program with one scene that can be made to fail.
#include "app/commands.hpp"
#include "support/faulty_scene.hpp"

int main(int argc, char** argv) {
    return warpglass::run(argc, argv, {&warpglass::FaultyScene::info(), 1});
}
