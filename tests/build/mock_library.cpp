// Stands in for one of NVIDIA's libraries.
extern "C" int mock_version() {
    return 12;
}
