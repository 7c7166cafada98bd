// A kernel writes a vertex buffer that the program made itself. An argument limits the number of frames.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>

#include <cmath>
#include <cstdlib>
#include <warpglass/warpglass.hpp>

constexpr int side = 96;

struct Wave {
    float time;

    WARPGLASS_HD float4 operator()(std::size_t index) const {
        const std::size_t column = index % side, row = index / side;
        const float x = 2.0F * column / side - 1, z = 2.0F * row / side - 1;
        const float height = 0.15F * sinf(5 * x + time) * cosf(5 * z + time);
        return {0.9F * (x - 0.3F * z), height + 0.5F * z + 0.15F * x, 0, 1.5F + 0.3F * z};  // in perspective
    }
};

void run(GLFWwindow* window, long frames) {
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, side * side * sizeof(float4), nullptr, GL_DYNAMIC_DRAW);
    glEnableClientState(GL_VERTEX_ARRAY);
    glColor3f(0.3F, 0.85F, 0.7F);

    warpglass::Interop interop;  // probes the context and picks a mode
    warpglass::Stream stream(interop.device());
    auto vertices = warpglass::Buffer<float4>::adopt(interop, vbo);

    for (long count = 0; count != frames && !glfwWindowShouldClose(window); ++count) {
        {
            auto frame = interop.map(stream.handle(), vertices);
            warpglass::generate(stream, frame[vertices], Wave{count / 30.0F});
        }
        glClear(GL_COLOR_BUFFER_BIT);
        for (int line = 0; line < side; ++line) {
            glVertexPointer(4, GL_FLOAT, 0, nullptr);  // a row
            glDrawArrays(GL_LINE_STRIP, line * side, side);
            glVertexPointer(4, GL_FLOAT, side * sizeof(float4), reinterpret_cast<void*>(line * sizeof(float4)));
            glDrawArrays(GL_LINE_STRIP, 0, side);  // a column
        }
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}

int main(int argc, char** argv) {
    GLFWwindow* window = glfwInit() ? glfwCreateWindow(800, 600, "Mesh", nullptr, nullptr) : nullptr;
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);
    run(window, argc > 1 ? std::atol(argv[1]) : -1);
    glfwTerminate();
}
