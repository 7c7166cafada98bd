#include "example.hpp"

int main() {
    return run_example();
}
